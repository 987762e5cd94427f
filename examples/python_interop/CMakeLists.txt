add_library(python_interop MODULE library.cpp)
target_link_libraries(python_interop PRIVATE cuda13::driver cuda13::nvrtc cubind_dlpack_headers)
cubind_warnings(python_interop)
add_test(NAME python_interop COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/share.py"
         $<TARGET_FILE:python_interop>)
cubind_needs_gpu(python_interop)
