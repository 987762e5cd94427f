# The libraries beside the driver, the runtime and NVRTC; a user's own specs and templates; and
# majors that the specs have never seen.

foreach(bindings IN ITEMS cuda12 cuda13)
  cubind_test(compilers_${bindings} SOURCES compilers_test.cpp
              LINK ${bindings}::nvrtc ${bindings}::nvjitlink ${bindings}::nvfatbin ${bindings}::nvvm)
endforeach()

cubind_test(nvml_on_gpu SOURCES nvml_test.cpp LINK cuda13::nvml cuda13::profiler)
cubind_needs_gpu(nvml_on_gpu)

# These build bundles, which all hold the same core; it is compiled once, as cuda13_core.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
foreach(name IN ITEMS own_library math_libraries templates comments unseen_majors)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest test_${name}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "OK \\(skipped" ENVIRONMENT
    "CUBIND=$<TARGET_FILE:cubind>;CUBIND_CORE=$<TARGET_FILE:cuda13_core>")
endforeach()
