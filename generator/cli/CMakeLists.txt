find_package(CLI11 2.1 REQUIRED)

cubind_stage(cli cubind_parse cubind_render fmt::fmt)
set_property(SOURCE project.cpp PROPERTY COMPILE_DEFINITIONS
             CUBIND_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

add_executable(cubind main.cpp)
target_link_libraries(cubind PRIVATE cubind_cli CLI11::CLI11)
target_compile_definitions(cubind PRIVATE CUBIND_VERSION="${PROJECT_VERSION}")
set_target_properties(cubind PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
cubind_warnings(cubind)
# Reading arguments takes no time worth the half minute that optimising CLI11 would.
target_compile_options(cubind PRIVATE -O0)
