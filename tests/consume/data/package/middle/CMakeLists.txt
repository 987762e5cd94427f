find_package(cubind REQUIRED)
find_package(cubind REQUIRED COMPONENTS nvrtc)

add_library(middle STATIC ../../compile.cpp)
target_link_libraries(middle PUBLIC cubind::nvrtc)

install(TARGETS middle EXPORT middle ARCHIVE DESTINATION lib)
install(EXPORT middle FILE middle-targets.cmake NAMESPACE middle:: DESTINATION share/cmake/middle)
install(FILES middle-config.cmake DESTINATION share/cmake/middle)
