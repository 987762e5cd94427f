# Several copies of cubind in one process, each built with another standard library.

cubind_python_test(copies test_copies.py)
add_custom_target(copies_need ALL DEPENDS cuda13_mock)
