# Releases merged, stored and taken apart again. tests/versions compares the real ones.

cubind_test(history_test SOURCES history_test.cpp LINK cubind_history)
