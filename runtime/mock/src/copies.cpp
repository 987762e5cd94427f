// The model of copies and memsets. Each checks its whole range before it writes a byte.
#include "memory.hpp"

namespace cubind_mock {
namespace {

/// One end of a copy: rows of bytes, in layers.
struct Side {
  Handle address;
  bool may_be_pageable;
  std::size_t pitch = 0;
  std::size_t layer = 0;
};

struct Shape {
  std::size_t width;
  std::size_t height = 1;
  std::size_t depth = 1;
};

Side on_device(CUdeviceptr address) { return {address, false}; }
Side anywhere(Handle address) { return {address, true}; }
Side on_host(const void* address) { return anywhere(handle_of(address)); }

bool is_reachable(const Side& side, const Shape& shape, unsigned access) {
  // In floating point, since the product of absurd sizes could wrap round to a small one.
  const auto real = [](std::size_t value) { return static_cast<double>(value); };
  const double span = real(side.layer) * real(shape.depth - 1) +
                      real(side.pitch) * real(shape.height - 1) + real(shape.width);
  if (span > 0x1p48) return false;
  const Memory* memory = memory_at(side.address);
  if (memory == nullptr)
    return side.may_be_pageable && side.address != 0 && !is_made_up(side.address);
  const Handle end = side.address + static_cast<std::size_t>(span);
  while (memory != nullptr && (memory->access & access) == access) {
    if (end <= memory->handle + memory->size) return true;
    // Only mappings continue each other.
    memory =
        memory->origin == Origin::mapped ? find<Memory>(memory->handle + memory->size) : nullptr;
  }
  return false;
}

/// The host's view of an address. It lowers `size` to what lies there in one piece.
char* piece_at(Handle address, std::size_t& size) {
  const Memory* memory = memory_at(address);
  if (memory == nullptr) return native<char*>(address);
  size = std::min<std::size_t>(size, memory->handle + memory->size - address);
  return memory->bytes + (address - memory->handle);
}

Handle row_of(const Side& side, const Shape& shape, std::size_t row) {
  return side.address + row / shape.height * side.layer + row % shape.height * side.pitch;
}

CUresult copy(const Side& to, const Side& from, const Shape& shape, CUstream stream = nullptr) {
  CUBIND_PASS_ON(check_stream(stream));
  if (shape.width == 0 || shape.height == 0 || shape.depth == 0) return CUDA_SUCCESS;
  CUBIND_REQUIRE(is_reachable(to, shape, CU_MEM_ACCESS_FLAGS_PROT_READWRITE) &&
                     is_reachable(from, shape, CU_MEM_ACCESS_FLAGS_PROT_READ),
                 INVALID_VALUE);
  for (std::size_t row = 0; row < shape.height * shape.depth; ++row) {
    for (std::size_t done = 0, size = 0; done < shape.width; done += size) {
      size = shape.width - done;
      char* target = piece_at(row_of(to, shape, row) + done, size);
      const char* source = piece_at(row_of(from, shape, row) + done, size);
      std::memmove(target, source, size);
    }
  }
  return CUDA_SUCCESS;
}

template <class T>
CUresult fill(CUdeviceptr address, std::size_t pitch, T value, std::size_t count,
              std::size_t height, CUstream stream = nullptr) {
  CUBIND_PASS_ON(check_stream(stream));
  if (count == 0 || height == 0) return CUDA_SUCCESS;
  CUBIND_REQUIRE(address % sizeof(T) == 0 && count <= SIZE_MAX / sizeof(T), INVALID_VALUE);
  const Side to{address, false, pitch};
  const Shape shape{count * sizeof(T), height};
  CUBIND_REQUIRE(height == 1 || (pitch >= shape.width && pitch % sizeof(T) == 0), INVALID_VALUE);
  CUBIND_REQUIRE(is_reachable(to, shape, CU_MEM_ACCESS_FLAGS_PROT_READWRITE), INVALID_VALUE);
  for (std::size_t row = 0; row < height; ++row) {
    for (std::size_t done = 0, size = 0; done < shape.width; done += size) {
      size = shape.width - done;
      char* target = piece_at(row_of(to, shape, row) + done, size);
      std::memcpy(target, &value, sizeof(T));
      for (std::size_t filled = sizeof(T); filled < size; filled *= 2) {
        std::memcpy(target + filled, target, std::min(filled, size - filled));
      }
    }
  }
  return CUDA_SUCCESS;
}

CUresult locate(Side& side, CUmemorytype type, const void* host, CUdeviceptr device,
                const Shape& offset, const Shape& shape) {
  if (type == CU_MEMORYTYPE_ARRAY) return unmodelled("a copy of an array");
  CUBIND_REQUIRE(type >= CU_MEMORYTYPE_HOST && type <= CU_MEMORYTYPE_UNIFIED, INVALID_VALUE);
  const bool has_rows = shape.height > 1 || shape.depth > 1;
  CUBIND_REQUIRE(!has_rows || side.pitch >= offset.width + shape.width, INVALID_VALUE);
  CUBIND_REQUIRE(shape.depth <= 1 || side.layer >= side.pitch * (offset.height + shape.height),
                 INVALID_VALUE);
  side.address = (type == CU_MEMORYTYPE_HOST ? handle_of(host) : device) + offset.width +
                 offset.height * side.pitch + offset.depth * side.layer;
  side.may_be_pageable = type != CU_MEMORYTYPE_DEVICE;
  return CUDA_SUCCESS;
}

/// For CUDA_MEMCPY2D and CUDA_MEMCPY3D; `deep` holds what only the latter has.
template <class Description>
CUresult copy_box(const Description& box, const CUDA_MEMCPY3D& deep, CUstream stream) {
  const Shape shape{box.WidthInBytes, box.Height, deep.Depth};
  Side to{0, false, box.dstPitch, box.dstPitch * deep.dstHeight};
  Side from{0, false, box.srcPitch, box.srcPitch * deep.srcHeight};
  CUBIND_PASS_ON(locate(to, box.dstMemoryType, box.dstHost, box.dstDevice,
                        {box.dstXInBytes, box.dstY, deep.dstZ}, shape));
  CUBIND_PASS_ON(locate(from, box.srcMemoryType, box.srcHost, box.srcDevice,
                        {box.srcXInBytes, box.srcY, deep.srcZ}, shape));
  return copy(to, from, shape, stream);
}

using std::size_t;

CUBIND_MODEL(cuMemcpy, init, CUdeviceptr to, CUdeviceptr from, size_t size) {
  return copy(anywhere(to), anywhere(from), {size});
}
CUBIND_MODEL(cuMemcpyAsync, init, CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
  return copy(anywhere(to), anywhere(from), {size}, stream);
}
CUBIND_MODEL(cuMemcpyHtoD, init, CUdeviceptr to, const void* from, size_t size) {
  return copy(on_device(to), on_host(from), {size});
}
CUBIND_MODEL(cuMemcpyHtoDAsync, init, CUdeviceptr to, const void* from, size_t size,
             CUstream stream) {
  return copy(on_device(to), on_host(from), {size}, stream);
}
CUBIND_MODEL(cuMemcpyDtoH, init, void* to, CUdeviceptr from, size_t size) {
  return copy(on_host(to), on_device(from), {size});
}
CUBIND_MODEL(cuMemcpyDtoHAsync, init, void* to, CUdeviceptr from, size_t size, CUstream stream) {
  return copy(on_host(to), on_device(from), {size}, stream);
}
CUBIND_MODEL(cuMemcpyDtoD, init, CUdeviceptr to, CUdeviceptr from, size_t size) {
  return copy(on_device(to), on_device(from), {size});
}
CUBIND_MODEL(cuMemcpyDtoDAsync, init, CUdeviceptr to, CUdeviceptr from, size_t size,
             CUstream stream) {
  return copy(on_device(to), on_device(from), {size}, stream);
}

CUBIND_MODEL(cuMemcpy2DAsync, init, const CUDA_MEMCPY2D* box, CUstream stream) {
  CUBIND_REQUIRE(box != nullptr, INVALID_VALUE);
  CUDA_MEMCPY3D flat{};
  flat.Depth = 1;
  return copy_box(*box, flat, stream);
}
CUBIND_MODEL(cuMemcpy2D, init, const CUDA_MEMCPY2D* box) {
  return model_cuMemcpy2DAsync(box, nullptr);
}
CUBIND_MODEL(cuMemcpy2DUnaligned, init, const CUDA_MEMCPY2D* box) { return model_cuMemcpy2D(box); }

CUBIND_MODEL(cuMemcpy3DAsync, init, const CUDA_MEMCPY3D* box, CUstream stream) {
  CUBIND_REQUIRE(box != nullptr && box->srcLOD == 0 && box->dstLOD == 0, INVALID_VALUE);
  return copy_box(*box, *box, stream);
}
CUBIND_MODEL(cuMemcpy3D, init, const CUDA_MEMCPY3D* box) {
  return model_cuMemcpy3DAsync(box, nullptr);
}

#define CUBIND_MODEL_MEMSETS(bits, T)                                                        \
  CUBIND_MODEL(cuMemsetD##bits, init, CUdeviceptr to, T value, size_t count) {               \
    return fill(to, 0, value, count, 1);                                                     \
  }                                                                                          \
  CUBIND_MODEL(cuMemsetD##bits##Async, init, CUdeviceptr to, T value, size_t count,          \
               CUstream stream) {                                                            \
    return fill(to, 0, value, count, 1, stream);                                             \
  }                                                                                          \
  CUBIND_MODEL(cuMemsetD2D##bits, init, CUdeviceptr to, size_t pitch, T value, size_t count, \
               size_t rows) {                                                                \
    return fill(to, pitch, value, count, rows);                                              \
  }                                                                                          \
  CUBIND_MODEL(cuMemsetD2D##bits##Async, init, CUdeviceptr to, size_t pitch, T value,        \
               size_t count, size_t rows, CUstream stream) {                                 \
    return fill(to, pitch, value, count, rows, stream);                                      \
  }

CUBIND_MODEL_MEMSETS(8, unsigned char)
CUBIND_MODEL_MEMSETS(16, unsigned short)
CUBIND_MODEL_MEMSETS(32, unsigned)

}  // namespace
}  // namespace cubind_mock
