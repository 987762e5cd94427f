find_package(CLI11 2.1 REQUIRED)

cubind_stage(cli cubind_parse cubind_render fmt::fmt)
set_property(SOURCE project.cpp PROPERTY COMPILE_DEFINITIONS
             CUBIND_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

add_executable(cubind main.cpp)
target_link_libraries(cubind PRIVATE cubind_cli CLI11::CLI11)
target_compile_definitions(cubind PRIVATE CUBIND_VERSION="${PROJECT_VERSION}")
set_target_properties(cubind PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
cubind_warnings(cubind)
# Optimising CLI11 fully takes long and gains nothing. Not -O0: the linker would prefer this file's
# slow copies of std::string's members to everyone else's.
target_compile_options(cubind PRIVATE $<$<CONFIG:Release>:-O1>)
