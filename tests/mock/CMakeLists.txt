# The mock driver: its controls, the ways into a program, and its agreement with the real driver.

enable_language(C)
add_link_options(LINKER:--as-needed)

add_library(mock_decoy SHARED decoy.c)
set_target_properties(mock_decoy PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/decoy")
add_executable(mock_plain plain.c)
target_link_libraries(mock_plain PRIVATE cuda13::mock)
add_executable(mock_lazy lazy.cpp)
target_link_libraries(mock_lazy PRIVATE cuda13::mock)
add_executable(mock_unaware lazy.cpp)
target_link_libraries(mock_unaware PRIVATE cuda13::driver)

cubind_test(mock_test SOURCES control_test.cpp cases_test.cpp kernels_test.cpp programs_test.cpp
            LINK cuda12::mock)
add_dependencies(mock_test mock_decoy mock_plain mock_lazy mock_unaware)
target_compile_definitions(mock_test PRIVATE HERE="${CMAKE_CURRENT_BINARY_DIR}"
  COMPILER="${CMAKE_CXX_COMPILER}" MOCK_13_FOLDER="$<TARGET_FILE_DIR:cuda13::mock>")

include(gpu.cmake)
foreach(major IN ITEMS 12 13)
  cubind_test(conformance_${major}_on_mock SOURCES conformance/on_mock.cpp
              LINK conformance_${major} cuda${major}::mock)
endforeach()
