// Allocations and memsets. Unlike the driver, the runtime gives a null pointer for 0 bytes.
#include "model.hpp"

namespace cubind_mock::runtime {
namespace {

using std::size_t;

template <class Allocate>
Status allocate_with(void** out, size_t size, Allocate allocate) {
  CUBIND_RUNTIME_REQUIRE(out != nullptr, InvalidValue);
  CUdeviceptr address = 0;
  const CUresult status = size != 0 ? allocate(&address) : CUDA_SUCCESS;
  give(out, address);
  return status;
}

CUBIND_RUNTIME_MODEL(cudaMalloc, context, void** out, size_t size) {
  return allocate_with(out, size, [&](CUdeviceptr* made) { return cuMemAlloc(made, size); });
}

CUBIND_RUNTIME_MODEL(cudaMallocManaged, context, void** out, size_t size, unsigned flags) {
  return allocate_with(out, size,
                       [&](CUdeviceptr* made) { return cuMemAllocManaged(made, size, flags); });
}

CUBIND_RUNTIME_MODEL(cudaMallocPitch, context, void** out, size_t* pitch, size_t width,
                     size_t height) {
  CUBIND_RUNTIME_PASS_ON(give(pitch, 0));
  return allocate_with(out, std::min(width, height), [&](CUdeviceptr* made) {
    return cuMemAllocPitch(made, pitch, width, height, 4);
  });
}

CUBIND_RUNTIME_MODEL(cudaMalloc3D, context, cudaPitchedPtr* out, cudaExtent extent) {
  CUBIND_RUNTIME_PASS_ON(give(out, cudaPitchedPtr{nullptr, 0, extent.width, extent.height}));
  CUBIND_RUNTIME_REQUIRE(extent.depth == 0 || extent.height <= SIZE_MAX / extent.depth,
                         MemoryAllocation);
  return model_cudaMallocPitch(&out->ptr, &out->pitch, extent.width, extent.height * extent.depth);
}

CUBIND_RUNTIME_MODEL(cudaFree, context, void* address) { return cuMemFree(handle_of(address)); }

CUBIND_RUNTIME_MODEL(cudaFreeHost, context, void* address) {
  return address != nullptr ? cuMemFreeHost(address) : CUDA_SUCCESS;
}

CUBIND_RUNTIME_MODEL(cudaPointerGetAttributes, init, cudaPointerAttributes* out,
                     const void* address) {
  CUBIND_RUNTIME_PASS_ON(give(out, cudaPointerAttributes{}));
  CUpointer_attribute which[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                 CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                 CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
                                 CU_POINTER_ATTRIBUTE_HOST_POINTER};
  unsigned is_managed = 0;
  // No type, the host's and the device's have the same numbers in both APIs.
  void* places[] = {&out->type, &is_managed, &out->device, &out->devicePointer, &out->hostPointer};
  CUBIND_RUNTIME_PASS_ON(cuPointerGetAttributes(5, which, places, handle_of(address)));
  if (is_managed != 0) out->type = cudaMemoryTypeManaged;
  return cudaSuccess;
}

Status fill_volume(const cudaPitchedPtr& to, int value, cudaExtent extent,
                   std::optional<cudaStream_t> stream) {
  if (extent.width == 0 || extent.height == 0) return cudaSuccess;
  CUBIND_RUNTIME_REQUIRE(
      extent.depth <= 1 || (extent.height <= to.ysize && extent.width <= to.pitch &&
                            extent.depth <= SIZE_MAX / extent.height),
      InvalidValue);
  if (extent.height == to.ysize && extent.depth > 1)
    extent = {extent.width, extent.height * extent.depth, 1};
  const auto byte = static_cast<unsigned char>(value);
  for (size_t z = 0; z < extent.depth; ++z) {
    const CUdeviceptr layer = handle_of(to.ptr) + z * to.ysize * to.pitch;
    CUBIND_RUNTIME_PASS_ON(
        stream ? cuMemsetD2D8Async(layer, to.pitch, byte, extent.width, extent.height, *stream)
               : cuMemsetD2D8(layer, to.pitch, byte, extent.width, extent.height));
  }
  return cudaSuccess;
}

CUBIND_RUNTIME_MODEL(cudaMemset, context, void* to, int value, size_t size) {
  return fill_volume({to, 0, 0, 0}, value, {size, 1, 1}, {});
}
CUBIND_RUNTIME_MODEL(cudaMemsetAsync, context, void* to, int value, size_t size,
                     cudaStream_t stream) {
  return fill_volume({to, 0, 0, 0}, value, {size, 1, 1}, stream);
}
CUBIND_RUNTIME_MODEL(cudaMemset2D, context, void* to, size_t pitch, int value, size_t width,
                     size_t height) {
  return fill_volume({to, pitch, 0, 0}, value, {width, height, 1}, {});
}
CUBIND_RUNTIME_MODEL(cudaMemset2DAsync, context, void* to, size_t pitch, int value, size_t width,
                     size_t height, cudaStream_t stream) {
  return fill_volume({to, pitch, 0, 0}, value, {width, height, 1}, stream);
}
CUBIND_RUNTIME_MODEL(cudaMemset3D, context, cudaPitchedPtr to, int value, cudaExtent extent) {
  return fill_volume(to, value, extent, {});
}
CUBIND_RUNTIME_MODEL(cudaMemset3DAsync, context, cudaPitchedPtr to, int value, cudaExtent extent,
                     cudaStream_t stream) {
  return fill_volume(to, value, extent, stream);
}

}  // namespace
}  // namespace cubind_mock::runtime
