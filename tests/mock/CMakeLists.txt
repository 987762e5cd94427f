cubind_test(mock_test SOURCES control_test.cpp cases_test.cpp kernels_test.cpp LINK cuda12::mock)
