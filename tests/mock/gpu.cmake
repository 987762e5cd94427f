# The conformance suite on a GPU. The same objects are linked with the mock.

set(here "${CMAKE_CURRENT_LIST_DIR}")
foreach(major IN ITEMS 12 13)
  set(suite conformance_${major})
  add_library(${suite} OBJECT "${here}/conformance/code.cpp" "${here}/conformance/contexts.cpp"
              "${here}/conformance/copies.cpp" "${here}/conformance/memory.cpp"
              "${here}/conformance/streams.cpp")
  set_target_properties(${suite} PROPERTIES UNITY_BUILD ON)
  target_link_libraries(${suite} PUBLIC cuda${major}::driver GTest::gtest)
  cubind_warnings(${suite})
  cubind_test(${suite}_on_driver SOURCES "${here}/conformance/on_driver.cpp" LINK ${suite})
  cubind_needs_gpu(${suite}_on_driver)
endforeach()
