# Uses the library that ../package exported, and never names cubind.
cmake_minimum_required(VERSION 3.21)
project(downstream LANGUAGES CXX)

find_package(middle REQUIRED)
add_executable(program ../main.cpp)
target_link_libraries(program PRIVATE middle::middle)
