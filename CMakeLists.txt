cmake_minimum_required(VERSION 3.21)
project(cubind VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "Generated C++ bindings for CUDA")

# A project that only consumes the bindings gets none of these, nor their dependencies.
option(CUBIND_BUILD_GENERATOR "Build the cubind command" ${PROJECT_IS_TOP_LEVEL})
option(CUBIND_BUILD_TESTS "Build the tests and examples" OFF)
option(CUBIND_INSTALL "Have `cmake --install` install cubind" ${PROJECT_IS_TOP_LEVEL})

include(cmake/development.cmake)

include(cmake/consumer/bindings.cmake)
include(cmake/consumer/loader.cmake)
_cubind_set_sources("${PROJECT_SOURCE_DIR}/runtime" "${PROJECT_SOURCE_DIR}/generated")
if(CUBIND_BUILD_GENERATOR OR PROJECT_IS_TOP_LEVEL)
  cubind_add_bindings(cubind OPTIONAL)  # Neither the generator nor installing needs a toolkit.
else()
  cubind_add_bindings(cubind)
endif()

if(CUBIND_BUILD_GENERATOR)
  add_subdirectory(generator)
  add_executable(cubind::cubind ALIAS cubind)
endif()

if(CUBIND_INSTALL)
  include(cmake/install.cmake)
endif()

if(CUBIND_BUILD_TESTS)
  enable_testing()
  set(CUBIND_TOOLKITS "${PROJECT_SOURCE_DIR}/.cache/toolkits")  # Where scripts/test fetches to.
  add_subdirectory(benchmarks)
  add_subdirectory(tests)
endif()
