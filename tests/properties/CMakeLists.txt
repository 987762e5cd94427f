# Properties, launch configurations and JIT options: on the mock, in the generator, and on a GPU.

cubind_test(properties_test SOURCES mock_test.cpp generator_test.cpp LINK cuda12::mock)
add_dependencies(properties_test cubind)
target_compile_definitions(properties_test PRIVATE COMPILER="${CMAKE_CXX_COMPILER}")

include(gpu.cmake)
