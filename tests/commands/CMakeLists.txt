# What every command promises, whatever it is given: no file lost, no line dropped, no signal, no
# endless run, and no success with output that is lost or does not compile.

foreach(name IN ITEMS lists files templates names headers)
  cubind_python_test(commands_${name} test_${name}.py)
endforeach()
