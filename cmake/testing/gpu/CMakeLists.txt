# The examples and the tests that need a GPU, as a project of their own for scripts/test-gpu. It needs
# a compiler and the folder SUPPLIES, and neither the generator nor a network.
cmake_minimum_required(VERSION 3.21)
project(cubind_on_gpu LANGUAGES CXX)

cmake_path(SET root NORMALIZE "${CMAKE_CURRENT_SOURCE_DIR}/../../..")
set(CMAKE_CXX_STANDARD 17)
set(CUBIND_WARNINGS_AS_ERRORS ON)
set(CUBIND_CUDA_INCLUDE_DIR "${SUPPLIES}/13.0/include")
add_subdirectory("${SUPPLIES}/googletest" googletest EXCLUDE_FROM_ALL)
add_subdirectory("${root}" cubind)
cubind_add_bindings(cuda12 INCLUDE_DIR "${SUPPLIES}/12.9/include")
cubind_add_bindings(cuda13 INCLUDE_DIR "${SUPPLIES}/13.0/include" "${SUPPLIES}/13.0/include/cccl")

add_library(cubind_dlpack_headers INTERFACE)
target_include_directories(cubind_dlpack_headers SYSTEM INTERFACE "${SUPPLIES}/dlpack")
add_library(loader_for_12 STATIC "${SUPPLIES}/loader/gpu.cpp")
target_include_directories(loader_for_12 PUBLIC "${SUPPLIES}/loader")
target_link_libraries(loader_for_12 PRIVATE ${CMAKE_DL_LIBS})

set(owner_tables "${SUPPLIES}/owners")

enable_testing()
include(../tests.cmake)
include(../libraries.cmake)
file(GLOB suites CONFIGURE_DEPENDS "${root}/tests/*/gpu.cmake")
foreach(suite IN LISTS suites)
  include("${suite}")
endforeach()
add_subdirectory("${root}/examples" examples)
