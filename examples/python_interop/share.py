"""Shares a tensor and a stream of PyTorch's with C++, and the result with PyTorch again.

Usage: python3 share.py PATH/TO/libpython_interop.so
"""

import ctypes
import importlib
import sys
from typing import Any

FRESH, USED = b"dltensor_versioned", b"used_dltensor_versioned"


def python_function(name: str, result: Any, *parameters: Any) -> Any:
    return ctypes.PYFUNCTYPE(result, *parameters)((name, ctypes.pythonapi))


pointer, text, anything = ctypes.c_void_p, ctypes.c_char_p, ctypes.py_object
capsule_pointer = python_function("PyCapsule_GetPointer", pointer, anything, text)
rename_capsule = python_function("PyCapsule_SetName", ctypes.c_int, anything, text)
new_capsule = python_function("PyCapsule_New", anything, pointer, text, pointer)


def add_index(library: ctypes.PyDLL, tensor: Any, stream: int) -> Any:
    """Gives a capsule, which the caller must consume, or None if the tensor was refused."""
    capsule = tensor.__dlpack__(stream=stream, max_version=(1, 0))
    given = capsule_pointer(capsule, FRESH)
    rename_capsule(capsule, USED)  # C++ calls the deleter from here on.
    library.add_index.restype = pointer
    result = library.add_index(pointer(given), pointer(stream))
    return new_capsule(result, FRESH, None) if result else None


def has_gpu() -> bool:
    try:
        return bool(ctypes.CDLL("libcuda.so.1").cuInit(0) == 0)
    except OSError:
        return False


def main() -> int:
    if not has_gpu():
        print("skipped: there is no GPU")
        return 77
    try:
        torch = importlib.import_module("torch")
    except ImportError:
        print("skipped: there is no PyTorch")
        return 77

    library = ctypes.PyDLL(sys.argv[1])
    stream = torch.cuda.Stream()
    with torch.cuda.stream(stream):
        tensor = torch.ones(1000, device="cuda")
        result = torch.from_dlpack(add_index(library, tensor, stream.cuda_stream))
        checks = {
            "the memory is shared": result.data_ptr() == tensor.data_ptr(),
            "gaps are refused": add_index(library, tensor[::2], stream.cuda_stream) is None,
            "float64 is refused": add_index(library, tensor.double(), stream.cuda_stream) is None,
        }
        del tensor
        checks["the values are right"] = result.tolist() == list(range(1, 1001))
        del result
        checks["the memory is given back"] = torch.cuda.memory_allocated() == 0
    for claim, holds in checks.items():
        print(f"{claim}: {holds}")
    return 0 if all(checks.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
