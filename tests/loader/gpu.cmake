# A launch through a loader, on a GPU.

set(here "${CMAKE_CURRENT_LIST_DIR}")
add_executable(loader_launch "${here}/launch.cpp")
target_link_libraries(loader_launch PRIVATE loader_for_12)
cubind_warnings(loader_launch)
cubind_command_test(loader_launch loader_launch)
cubind_needs_gpu(loader_launch)
