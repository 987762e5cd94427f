# Every folder here with a CMakeLists.txt is one suite.

find_package(GTest REQUIRED)

# Compiling is most of what the tests cost.
add_compile_options(-O0)

# The bindings under test, as cuda12::driver, cuda13::nvrtc and so on. scripts/test fetches these two
# releases with their libraries.
cubind_add_bindings(cuda12 INCLUDE_DIR "${CUBIND_TOOLKITS}/12.9/include")
cubind_add_bindings(cuda13 INCLUDE_DIR "${CUBIND_TOOLKITS}/13.0/include")

# Marks a test as one that needs a GPU. Its program lands in gpu/, which scripts/test-gpu runs on a
# machine that has one; elsewhere it exits with 77, and CTest says that it was skipped.
function(cubind_needs_gpu name)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/gpu")
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS gpu)
endfunction()

# cubind_test(NAME SOURCES ... LINK ...): one GoogleTest program and one CTest test. Its sources
# compile as one unit, since parsing GoogleTest is most of their cost.
function(cubind_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE GTest::gmock_main ${arg_LINK})
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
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

add_subdirectory("${PROJECT_SOURCE_DIR}/examples" "${PROJECT_BINARY_DIR}/examples")
