# The IR against witnesses that share no code with the generator: the compiler and a JSON Schema.

if(NOT TARGET cubind)
  return()
endif()

# Distributions install jsonschema for their own Python, which need not be the first on PATH.
find_program(CUBIND_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)

add_test(NAME witness_ir COMMAND "${CUBIND_SYSTEM_PYTHON}" -B -m unittest test_ir
         WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(witness_ir PROPERTIES
                     ENVIRONMENT "CUBIND=$<TARGET_FILE:cubind>;CXX=${CMAKE_CXX_COMPILER}")
