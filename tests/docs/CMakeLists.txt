# The manual: its samples compile, and its links lead somewhere.

cubind_python_test(docs test_docs.py)
cubind_python_test(docs_contributing test_contributing.py)
include(gpu.cmake)
