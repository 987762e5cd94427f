# `cubind loader`: lists, the command, programs that use its output, and the compiler as witness.

cubind_test(loader_test SOURCES list_test.cpp command_test.cpp program_test.cpp
            LINK cubind_history)
target_compile_definitions(loader_test PRIVATE CUBIND_CXX="${CMAKE_CXX_COMPILER}"
                                               CUBIND_CMAKE="${CMAKE_COMMAND}")
add_dependencies(loader_test cubind)

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
add_test(NAME loader_witness COMMAND Python3::Interpreter -B -m unittest test_witness
         WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(loader_witness PROPERTIES
                     ENVIRONMENT "CUBIND=$<TARGET_FILE:cubind>;CXX=${CMAKE_CXX_COMPILER}")

# A program for CUDA 12 that sees no toolkit.
cubind_add_loader(loader_for_12 FUNCTIONS launch.txt MAJOR 12 NAMESPACE gpu)
cubind_warnings(loader_for_12)
add_executable(loader_launch launch.cpp)
target_link_libraries(loader_launch PRIVATE loader_for_12)
cubind_warnings(loader_launch)
add_test(NAME loader_launch COMMAND loader_launch)
cubind_needs_gpu(loader_launch)
