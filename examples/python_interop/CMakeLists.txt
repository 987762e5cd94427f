add_library(python_interop MODULE library.cpp)
target_link_libraries(python_interop PRIVATE cuda13::driver cuda13::nvrtc cubind_dlpack_headers)
cubind_warnings(python_interop)
add_test(NAME python_interop COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/share.py"
         $<TARGET_FILE:python_interop>)
cubind_needs_gpu(python_interop)

# PyTorch and CuPy come for one major, so the other is only compiled.
add_library(python_interop_cuda12 OBJECT library.cpp)
target_link_libraries(python_interop_cuda12 PRIVATE cuda12::driver cuda12::nvrtc cubind_dlpack_headers)
cubind_warnings(python_interop_cuda12)
