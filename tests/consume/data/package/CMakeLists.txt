# Finds the package from two folders, under old policies, and exports a library that links it.
cmake_minimum_required(VERSION 3.10)
project(package LANGUAGES CXX)

set(CUBIND_CUDA_INCLUDE_DIR "${HEADERS}")
add_subdirectory(middle)
add_subdirectory(other)
