# What changes between releases: `diff`, `update`, `show`, trampolines, and source for both majors.

foreach(name IN ITEMS rules releases stages update)
  cubind_python_test(versions_${name} test_${name}.py)
endforeach()

cubind_test(versions_forwarding SOURCES forwarding_test.cpp LINK cuda13::mock)

include(gpu.cmake)
