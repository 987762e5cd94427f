# The written kit: on the mock and the real NVRTC, under the compiler, and on a GPU.

include("${PROJECT_SOURCE_DIR}/cmake/conda_headers.cmake")
cubind_conda_headers(cubind_dlpack_headers dlpack-1.3-hecca717_0
                     537cc39a2e0df25025b5a39efcf94439a68487cfa3b7dc04d85035749827ff7e)

cubind_test(kit_test SOURCES host_test.cpp LINK cuda13::mock cuda13::nvrtc cubind_dlpack_headers)

foreach(major IN ITEMS 12 13)
  cubind_test(kit_gpu_${major} SOURCES gpu_test.cpp per_thread.cpp LINK cuda${major}::driver)
  set_target_properties(kit_gpu_${major} PROPERTIES UNITY_BUILD OFF)
  cubind_needs_gpu(kit_gpu_${major})
endforeach()

add_test(NAME kit_compiler COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/test_compiler.py"
         "${CMAKE_CXX_COMPILER}" "${PROJECT_SOURCE_DIR}")
