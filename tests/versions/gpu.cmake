# One source for both majors, on a GPU.

set(here "${CMAKE_CURRENT_LIST_DIR}")
foreach(bindings IN ITEMS cuda12 cuda13)
  cubind_test(versions_${bindings} SOURCES "${here}/one_source_test.cpp"
              LINK ${bindings}::driver ${bindings}::runtime)
  cubind_needs_gpu(versions_${bindings})
endforeach()
