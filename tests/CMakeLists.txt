# Every folder here with a CMakeLists.txt is one suite.

find_package(GTest REQUIRED)

# cubind_test(NAME SOURCES ... LINK ...): one GoogleTest program and one CTest test. Its sources
# compile unoptimised and as one unit, since parsing GoogleTest is most of their cost.
function(cubind_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE GTest::gmock_main ${arg_LINK})
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_compile_options(${name} PRIVATE -O0)
  target_compile_definitions(${name} PRIVATE CUBIND_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                             CUBIND_BINARY_DIR="${PROJECT_BINARY_DIR}")
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  cubind_warnings(${name})
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
