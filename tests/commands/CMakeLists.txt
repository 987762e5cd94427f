# What every command promises, whatever it is given: no file lost, no line dropped, no signal, no
# endless run, and no success with output that is lost or does not compile.

foreach(name IN ITEMS lists files templates names headers)
  cubind_python_test(commands_${name} test_${name}.py)
endforeach()

cubind_test(commands_test SOURCES calls_test.cpp output_test.cpp typed_files_test.cpp LINK cubind_commands)
add_dependencies(commands_test cubind)
