# Types, releases, and the IR's JSON.

cubind_test(ir_test SOURCES type_test.cpp releases_test.cpp reach_test.cpp round_trip_test.cpp LINK cubind_ir)
