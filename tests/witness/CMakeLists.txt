# The compiler confirms the IR of every pinned release, and NVIDIA's comments confirm the owners.

cubind_python_test(witness_owners test_owners.py)

# The system's packages belong to the system's Python, which need not be the first on the path.
foreach(python IN ITEMS "${Python3_EXECUTABLE}" /usr/bin/python3)
  execute_process(COMMAND "${python}" -c "import jsonschema" RESULT_VARIABLE lacks_it ERROR_QUIET)
  if(NOT lacks_it)
    cubind_python_test(witness test_ir.py "${python}")
    return()
  endif()
endforeach()
message(FATAL_ERROR "The tests need Python's jsonschema; install python3-jsonschema")
