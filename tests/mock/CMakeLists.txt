# The mock driver: its controls, the ways into a program, and its agreement with the real driver.

enable_language(C)
add_link_options(LINKER:--as-needed)

add_library(mock_decoy SHARED decoy.c)
set_target_properties(mock_decoy PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/decoy")
add_executable(mock_plain plain.c)
target_link_libraries(mock_plain PRIVATE cuda13::mock)
add_executable(mock_lazy lazy.cpp)
target_link_libraries(mock_lazy PRIVATE cuda13::mock)
add_executable(mock_unaware lazy.cpp)
target_link_libraries(mock_unaware PRIVATE cuda13::driver)

cubind_test(mock_test SOURCES control_test.cpp cases_test.cpp kernels_test.cpp programs_test.cpp
            LINK cuda12::mock)
add_dependencies(mock_test mock_decoy mock_plain mock_lazy mock_unaware)
target_compile_definitions(mock_test PRIVATE HERE="${CMAKE_CURRENT_BINARY_DIR}"
  COMPILER="${CMAKE_CXX_COMPILER}" MOCK_13_FOLDER="$<TARGET_FILE_DIR:cuda13::mock>")

# One compilation of the conformance suite for each major, linked with the mock and without it.
foreach(major IN ITEMS 12 13)
  set(suite conformance_${major})
  add_library(${suite} OBJECT conformance/code.cpp conformance/contexts.cpp conformance/copies.cpp
              conformance/memory.cpp conformance/streams.cpp)
  set_target_properties(${suite} PROPERTIES UNITY_BUILD ON)
  target_link_libraries(${suite} PUBLIC cuda${major}::driver GTest::gtest)
  cubind_warnings(${suite})
  cubind_test(${suite}_on_mock SOURCES conformance/on_mock.cpp LINK ${suite} cuda${major}::mock)
  cubind_test(${suite}_on_driver SOURCES conformance/on_driver.cpp LINK ${suite})
  cubind_needs_gpu(${suite}_on_driver)
endforeach()
