# Built where there is an nvcc, against that compiler's own toolkit.

find_program(CUBIND_NVCC nvcc HINTS ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin)
if(CUBIND_NVCC)
  execute_process(COMMAND "${CUBIND_NVCC}" --version OUTPUT_VARIABLE nvcc_version)
endif()
if(NOT nvcc_version MATCHES "release (12|13)\\.")
  message(STATUS "cubind: there is no nvcc 12 or 13, so the runtime_launch example is left out")
  return()
endif()
set(bindings cuda${CMAKE_MATCH_1})

set(CMAKE_CUDA_COMPILER "${CUBIND_NVCC}")
set(CMAKE_CUDA_ARCHITECTURES 75)
set(CMAKE_CUDA_RUNTIME_LIBRARY None)  # The bindings link it.
enable_language(CUDA)

add_executable(runtime_launch saxpy.cu)
set_target_properties(runtime_launch PROPERTIES CUDA_STANDARD 17 LINKER_LANGUAGE CXX)
target_link_libraries(runtime_launch PRIVATE ${bindings}::driver ${bindings}::runtime)
add_test(NAME runtime_launch COMMAND runtime_launch)
cubind_needs_gpu(runtime_launch)
