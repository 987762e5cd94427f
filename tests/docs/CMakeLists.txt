# The manual: its samples compile, and its links lead somewhere.

cubind_python_test(docs test_docs.py)
include(gpu.cmake)
