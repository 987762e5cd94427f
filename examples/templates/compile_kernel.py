"""Compiles a kernel through the module that the templates in ctypes/ generate.

cubind generate --library nvrtc --templates examples/templates/ctypes --out out
PYTHONPATH=out/ctk13/python python3 examples/templates/compile_kernel.py
"""

import ctypes

import cubind_nvrtc as nvrtc  # type: ignore[import-not-found]

SOURCE = b'extern "C" __global__ void fill(int* out) { out[threadIdx.x] = 1; }'


def compile_to_ptx(source: bytes, option: bytes) -> str:
    program = ctypes.c_void_p()
    nvrtc.create_program(ctypes.byref(program), source, b"fill.cu", 0, None, None)
    try:
        nvrtc.compile_program(program, 1, (ctypes.c_char_p * 1)(option))
        size = ctypes.c_size_t()
        nvrtc.get_ptx_size(program, ctypes.byref(size))
        ptx = ctypes.create_string_buffer(size.value)
        nvrtc.get_ptx(program, ptx)
        return ptx.value.decode()
    finally:
        nvrtc.destroy_program(ctypes.byref(program))


major, minor = ctypes.c_int(), ctypes.c_int()
nvrtc.version(ctypes.byref(major), ctypes.byref(minor))
print(f"NVRTC {major.value}.{minor.value}")
print(compile_to_ptx(SOURCE, b"-arch=compute_90"))
try:
    compile_to_ptx(SOURCE, b"-no-such-option")
except nvrtc.Error as error:
    print(error)
