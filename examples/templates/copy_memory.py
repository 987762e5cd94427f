"""Drives a device through the module that the templates in ctypes/ generate.

cubind generate --library driver --templates examples/templates/ctypes --out out
PYTHONPATH=out/ctk13/python python3 examples/templates/copy_memory.py

Without a GPU, put the folder of cubind's mock on LD_LIBRARY_PATH.
"""

import ctypes
from ctypes import byref

import cubind_driver as cu  # type: ignore[import-not-found]

cu.init(0)
device, context, stream = cu.CUdevice(), cu.CUcontext(), cu.CUstream()
cu.device_get(byref(device), 0)
cu.device_primary_ctx_retain(byref(context), device)
cu.ctx_set_current(context)
cu.stream_create(byref(stream), cu.stream_flags.non_blocking)

memory = cu.CUdeviceptr()
cu.mem_alloc(byref(memory), 12)
cu.memcpy_htod(memory, b"abcdefghijkl", 12)

# A struct: two columns of a matrix with three rows.
columns = ctypes.create_string_buffer(6)
copy = cu.CUDA_MEMCPY2D(srcXInBytes=1, srcPitch=4, dstPitch=2, WidthInBytes=2, Height=3)
copy.srcMemoryType, copy.srcDevice = cu.memory_type.device, memory
copy.dstMemoryType, copy.dstHost = cu.memory_type.host, ctypes.addressof(columns)
cu.memcpy_2d_async(copy, stream)

# A callback.
report = cu.CUhostFn(lambda _: print("columns:", columns.raw.decode()))
cu.launch_host_func(stream, report, None)
cu.stream_synchronize(stream)

try:
    cu.device_get(byref(cu.CUdevice()), 1000)
except cu.Error as error:
    print(error)

cu.mem_free(memory)
cu.stream_destroy(stream)
cu.device_primary_ctx_release(device)
