cmake_minimum_required(VERSION 3.22)
project(cubind VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "Generated C++ bindings for CUDA")

# A project that only consumes the bindings gets neither of these, nor their dependencies.
option(CUBIND_BUILD_GENERATOR "Build the cubind command" ${PROJECT_IS_TOP_LEVEL})
option(CUBIND_BUILD_TESTS "Build the tests and examples" OFF)

include(cmake/development.cmake)

include(cmake/consumer/bindings.cmake)
_cubind_set_sources("${PROJECT_SOURCE_DIR}/runtime" "${PROJECT_SOURCE_DIR}/generated")
if(CUBIND_BUILD_GENERATOR)
  cubind_add_bindings(cubind OPTIONAL)  # The generator itself needs no toolkit.
else()
  cubind_add_bindings(cubind)
endif()

if(CUBIND_BUILD_GENERATOR)
  add_subdirectory(generator)
endif()

if(CUBIND_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
