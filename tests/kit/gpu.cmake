# The kit on a GPU.

set(here "${CMAKE_CURRENT_LIST_DIR}")
foreach(major IN ITEMS 12 13)
  cubind_test(kit_gpu_${major} SOURCES "${here}/gpu_test.cpp" "${here}/per_thread.cpp"
              LINK cuda${major}::driver)
  set_target_properties(kit_gpu_${major} PROPERTIES UNITY_BUILD OFF)
  cubind_needs_gpu(kit_gpu_${major})
endforeach()
