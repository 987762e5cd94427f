// Peers, which the runtime names by device and the driver by context.
#include "copies.hpp"

namespace cubind_mock::runtime {
namespace {

CUBIND_RUNTIME_MODEL(cudaDeviceEnablePeerAccess, context, int device, unsigned flags) {
  CUcontext peer = nullptr;
  CUBIND_RUNTIME_PASS_ON(primary_context_of(device, peer));
  return cuCtxEnablePeerAccess(peer, flags);
}

CUBIND_RUNTIME_MODEL(cudaDeviceDisablePeerAccess, context, int device) {
  CUcontext peer = nullptr;
  CUBIND_RUNTIME_PASS_ON(primary_context_of(device, peer));
  return cuCtxDisablePeerAccess(peer);
}

Status copy_between_devices(const cudaMemcpy3DPeerParms* wanted,
                            std::optional<cudaStream_t> stream) {
  CUBIND_RUNTIME_REQUIRE(wanted != nullptr, InvalidValue);
  CUDA_MEMCPY3D_PEER between{};
  CUcontext to = nullptr;
  CUcontext from = nullptr;
  CUBIND_RUNTIME_PASS_ON(primary_context_of(wanted->dstDevice, to));
  CUBIND_RUNTIME_PASS_ON(primary_context_of(wanted->srcDevice, from));
  const cudaExtent& extent = wanted->extent;
  if (extent.width == 0 || extent.height == 0 || extent.depth == 0) return cudaSuccess;
  CUDA_MEMCPY3D box{};
  CUBIND_RUNTIME_PASS_ON(
      to_driver({wanted->srcArray, wanted->srcPos, wanted->srcPtr, wanted->dstArray, wanted->dstPos,
                 wanted->dstPtr, extent, cudaMemcpyDeviceToDevice},
                box));
  // The contexts take the place of two reserved members.
  static_assert(sizeof between == sizeof box &&
                offsetof(CUDA_MEMCPY3D_PEER, dstContext) == offsetof(CUDA_MEMCPY3D, reserved1));
  std::memcpy(&between, &box, sizeof box);
  between.dstContext = to;
  between.srcContext = from;
  return stream ? cuMemcpy3DPeerAsync(&between, *stream) : cuMemcpy3DPeer(&between);
}

CUBIND_RUNTIME_MODEL(cudaMemcpy3DPeer, context, const cudaMemcpy3DPeerParms* wanted) {
  return copy_between_devices(wanted, {});
}

CUBIND_RUNTIME_MODEL(cudaMemcpy3DPeerAsync, context, const cudaMemcpy3DPeerParms* wanted,
                     cudaStream_t stream) {
  return copy_between_devices(wanted, stream);
}

Status copy_row_between(void* to, int to_device, const void* from, int from_device,
                        std::size_t size, std::optional<cudaStream_t> stream) {
  const cudaMemcpy3DParms row = row_copy(to, from, size, cudaMemcpyDeviceToDevice);
  const cudaMemcpy3DPeerParms wanted{nullptr, {},         row.srcPtr, from_device, nullptr,
                                     {},      row.dstPtr, to_device,  row.extent};
  return copy_between_devices(&wanted, stream);
}

CUBIND_RUNTIME_MODEL(cudaMemcpyPeer, context, void* to, int to_device, const void* from,
                     int from_device, std::size_t size) {
  return copy_row_between(to, to_device, from, from_device, size, {});
}

CUBIND_RUNTIME_MODEL(cudaMemcpyPeerAsync, context, void* to, int to_device, const void* from,
                     int from_device, std::size_t size, cudaStream_t stream) {
  return copy_row_between(to, to_device, from, from_device, size, stream);
}

}  // namespace
}  // namespace cubind_mock::runtime
