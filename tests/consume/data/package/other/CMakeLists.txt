find_package(cubind REQUIRED COMPONENTS generator nvrtc)

add_executable(program ../../main.cpp)
target_link_libraries(program PRIVATE middle cubind::nvrtc)
add_custom_target(version ALL COMMAND cubind::cubind --version)
