# The README's tour, as it is printed.

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${cubind_SOURCE_DIR}/README.md")
file(READ "${cubind_SOURCE_DIR}/README.md" readme)
if(NOT readme MATCHES "## A tour[^`]*```cpp\n([^`]*)```")
  message(FATAL_ERROR "README.md has no sample under \"A tour\"")
endif()
file(CONFIGURE OUTPUT readme_tour.cpp CONTENT "@CMAKE_MATCH_1@" @ONLY)
add_executable(readme_tour "${CMAKE_CURRENT_BINARY_DIR}/readme_tour.cpp"
               "${CMAKE_CURRENT_LIST_DIR}/skip_without_gpu.cpp")
target_link_libraries(readme_tour PRIVATE cuda13::driver cuda13::nvrtc)
cubind_command_test(readme_tour readme_tour)
cubind_needs_gpu(readme_tour)
