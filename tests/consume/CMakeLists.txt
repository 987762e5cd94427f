# Every way to consume cubind, each from a project of its own under data/.

# The test links these itself, since one of the links must fail.
foreach(major IN ITEMS 12 13)
  add_library(uses_${major} OBJECT data/two_majors/uses.cpp)
  target_link_libraries(uses_${major} PRIVATE cuda${major}::driver cuda${major}::nvrtc)
  target_compile_definitions(uses_${major} PRIVATE MAJOR=major_${major})
  add_library(uses_runtime_${major} STATIC data/two_majors/uses_runtime.cpp)
  target_link_libraries(uses_runtime_${major} PRIVATE cuda${major}::runtime)
  target_compile_definitions(uses_runtime_${major} PRIVATE MAJOR=major_${major})
endforeach()

add_executable(two_majors data/two_majors/main.cpp)
target_link_libraries(two_majors PRIVATE uses_12 uses_13)

cubind_test(consume_test SOURCES installed_test.cpp vendored_test.cpp)
add_dependencies(consume_test cubind two_majors uses_runtime_12 uses_runtime_13 cuda12_runtime
                 cuda13_runtime)
target_compile_definitions(consume_test PRIVATE
  CMAKE="${CMAKE_COMMAND}" CPACK="${CMAKE_CPACK_COMMAND}" CXX="${CMAKE_CXX_COMPILER}"
  VERSION="${PROJECT_VERSION}" HERE="${CMAKE_CURRENT_BINARY_DIR}")
