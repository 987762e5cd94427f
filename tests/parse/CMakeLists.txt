# The parse stage on small headers of our own, and on toolkits laid out or broken as users have them.

cubind_test(parse_test SOURCES cases_test.cpp toolkits_test.cpp LINK cubind_parse)
