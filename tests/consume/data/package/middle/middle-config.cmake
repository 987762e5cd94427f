include(CMakeFindDependencyMacro)
find_dependency(cubind)
include("${CMAKE_CURRENT_LIST_DIR}/middle-targets.cmake")
