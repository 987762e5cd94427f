# The checked layer of both majors on a GPU.

set(here "${CMAKE_CURRENT_LIST_DIR}")
foreach(bindings IN ITEMS cuda12 cuda13)
  cubind_test(wrappers_on_gpu_${bindings}
              SOURCES "${here}/driver_test.cpp" "${here}/runtime_test.cpp"
              LINK ${bindings}::driver ${bindings}::runtime)
  cubind_needs_gpu(wrappers_on_gpu_${bindings})
endforeach()
