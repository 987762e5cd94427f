list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
find_package(LibClang 13 REQUIRED)

cubind_stage(parse cubind_ir)
target_link_libraries(cubind_parse PRIVATE LibClang::LibClang)
target_compile_definitions(cubind_parse PRIVATE CUBIND_CLANG_RESOURCE_DIR="${LibClang_RESOURCE_DIR}")
# The standard headers are most of each file's cost.
set_target_properties(cubind_parse PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
