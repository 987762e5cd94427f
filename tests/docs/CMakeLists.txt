# The manual: its samples compile, and its links lead somewhere.

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
add_test(NAME docs COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_docs.py")
set_tests_properties(docs PROPERTIES
  ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};BUILD=${PROJECT_BINARY_DIR}")
