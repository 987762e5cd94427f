# The stages after parsing, on plain data and on a small library of our own.

cubind_test(generator_test
  SOURCES naming_test.cpp history_test.cpp layout_test.cpp output_test.cpp widgets_test.cpp
          typed_files_test.cpp fuzz_test.cpp fuzz_target.cpp
  LINK cubind_render)
add_dependencies(generator_test cubind)
