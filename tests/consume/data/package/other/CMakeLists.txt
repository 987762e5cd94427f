find_package(cubind REQUIRED COMPONENTS generator nvrtc)

add_executable(program ../../main.cpp)
target_link_libraries(program PRIVATE middle cubind::nvrtc)
add_custom_target(version ALL COMMAND cubind::cubind --version)

# The installed command writes this one.
cubind_add_loader(my_loader FUNCTIONS functions.txt MAJOR 12)
