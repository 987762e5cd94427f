# The scripts, run as a maintainer runs them, against package indexes that the tests make.

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

foreach(name IN ITEMS toolkits tidy install regenerate adoption)
  add_test(NAME scripts_${name} COMMAND Python3::Interpreter -B -m unittest test_${name}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
endforeach()
set_tests_properties(scripts_adoption PROPERTIES ENVIRONMENT "CUBIND=$<TARGET_FILE:cubind>")
