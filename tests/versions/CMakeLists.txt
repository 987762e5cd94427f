# What changes between releases: `diff`, `update`, `show`, trampolines, and source for both majors.

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

foreach(name IN ITEMS rules releases stages update)
  add_test(NAME versions_${name} COMMAND Python3::Interpreter -B -m unittest test_${name}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(versions_${name} PROPERTIES ENVIRONMENT "CUBIND=$<TARGET_FILE:cubind>")
endforeach()

cubind_test(versions_forwarding SOURCES forwarding_test.cpp LINK cuda13::mock)

foreach(bindings IN ITEMS cuda12 cuda13)
  cubind_test(versions_${bindings} SOURCES one_source_test.cpp
              LINK ${bindings}::driver ${bindings}::runtime)
  cubind_needs_gpu(versions_${bindings})
endforeach()
