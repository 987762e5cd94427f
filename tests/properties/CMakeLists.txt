# Properties, launch configurations and JIT options: on the mock, in the generator, and on a GPU.

cubind_test(properties_test SOURCES mock_test.cpp generator_test.cpp LINK cuda12::mock)
add_dependencies(properties_test cubind)
target_compile_definitions(properties_test PRIVATE COMPILER="${CMAKE_CXX_COMPILER}")

foreach(major IN ITEMS 12 13)
  cubind_test(properties_gpu_${major} SOURCES runtime_gpu_test.cpp driver_gpu_test.cpp
              LINK cuda${major}::driver cuda${major}::runtime)
  cubind_needs_gpu(properties_gpu_${major})
endforeach()
