# Files that a released cubind wrote or read keep opening. Nothing in data/ is ever edited or written
# again: a new format gets a folder of its own.

cubind_test(formats_test SOURCES formats_test.cpp)
add_dependencies(formats_test cubind)
