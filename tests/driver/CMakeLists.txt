# The checked layer on a real driver, through the driver API and through the runtime.

foreach(bindings IN ITEMS cuda12 cuda13)
  cubind_test(wrappers_on_gpu_${bindings} SOURCES driver_test.cpp runtime_test.cpp
              LINK ${bindings}::driver ${bindings}::runtime)
  cubind_needs_gpu(wrappers_on_gpu_${bindings})
endforeach()
