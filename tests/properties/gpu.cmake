# Properties on a GPU.

set(here "${CMAKE_CURRENT_LIST_DIR}")
foreach(major IN ITEMS 12 13)
  cubind_test(properties_gpu_${major}
              SOURCES "${here}/runtime_gpu_test.cpp" "${here}/driver_gpu_test.cpp"
              LINK cuda${major}::driver cuda${major}::runtime)
  cubind_needs_gpu(properties_gpu_${major})
endforeach()
