# A program with device code, on the toolkit that CMake finds.
cmake_minimum_required(VERSION 3.21)
set(CMAKE_CUDA_ARCHITECTURES 90)
project(cuda LANGUAGES CXX CUDA)

set(found "a variable of the consumer's own")
add_subdirectory("${FOLDER}" cubind)

add_executable(with_kernel kernel.cu)
target_link_libraries(with_kernel PRIVATE cubind::runtime)

add_executable(with_driver driver.cpp)
target_link_libraries(with_driver PRIVATE cubind::driver)
