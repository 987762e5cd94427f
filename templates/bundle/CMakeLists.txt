# Written by `cubind generate --bundle`. Pass this folder to add_subdirectory.
cmake_minimum_required(VERSION 3.21)
project(cubind LANGUAGES CXX)

include(cmake/consumer/bindings.cmake)
_cubind_set_sources("${CMAKE_CURRENT_SOURCE_DIR}/runtime" "${CMAKE_CURRENT_SOURCE_DIR}")
cubind_add_bindings(cubind)
