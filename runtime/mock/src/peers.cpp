// The model of several devices' access to each other's memory, and of copies between them.
#include "boxes.hpp"
#include "memory.hpp"

namespace cubind_mock {
namespace {

struct Peers {
  std::set<std::pair<int, int>> apart;  ///< Devices that a test has parted.
  /// By the handles of two contexts, with their ids: a primary one keeps its handle in a restart.
  std::map<std::pair<Handle, Handle>, std::pair<std::uint64_t, std::uint64_t>> enabled;
};

bool is_running(Handle handle, std::uint64_t id) {
  const Context* context = find<Context>(handle);
  return context != nullptr && context->is_active && context->id == id;
}

auto& enabled_peers() {
  auto& enabled = subject<Peers>().enabled;
  for (auto at = enabled.begin(); at != enabled.end();) {
    const auto& [handles, ids] = *at;
    const bool lasts =
        is_running(handles.first, ids.first) && is_running(handles.second, ids.second);
    at = lasts ? std::next(at) : enabled.erase(at);
  }
  return enabled;
}

CUBIND_MODEL(cuDeviceCanAccessPeer, init, int* can, CUdevice device, CUdevice peer) {
  CUBIND_PASS_ON(check_device(device));
  CUBIND_PASS_ON(check_device(peer));
  return give(can, device != peer && can_reach(device, peer));
}

// The link is taken to be NVLink.
CUBIND_MODEL(cuDeviceGetP2PAttribute, init, int* value, CUdevice_P2PAttribute attribute,
             CUdevice device, CUdevice peer) {
  constexpr int only_some_atomics = 5;  // 12.x does not name it.
  CUBIND_REQUIRE(find_device(device) && find_device(peer) && device != peer, INVALID_DEVICE);
  const int id = attribute;
  CUBIND_REQUIRE(id > 0, INVALID_VALUE);
  if (id > only_some_atomics) return unmodelled("attribute", id);
  const bool is_zero = id == CU_DEVICE_P2P_ATTRIBUTE_PERFORMANCE_RANK || id == only_some_atomics;
  return give(value, !is_zero && can_reach(device, peer));
}

CUresult find_peer(CUcontext handle, const Context*& peer) {
  CUBIND_REQUIRE(handle != nullptr, INVALID_CONTEXT);
  CUBIND_PASS_ON(named_context(handle, peer));
  if (peer->primary != 0) peer = find<Context>(peer->primary);
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuCtxEnablePeerAccess, context, CUcontext handle, unsigned flags) {
  const Context& own = current_context();
  const Context* peer = nullptr;
  CUBIND_REQUIRE(flags == 0, INVALID_VALUE);
  CUBIND_PASS_ON(find_peer(handle, peer));
  CUBIND_REQUIRE(peer->device != own.device && can_reach(own.device, peer->device),
                 PEER_ACCESS_UNSUPPORTED);
  const bool is_new =
      enabled_peers().insert({{own.handle, peer->handle}, {own.id, peer->id}}).second;
  return is_new ? CUDA_SUCCESS : CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED;
}

CUBIND_MODEL(cuCtxDisablePeerAccess, context, CUcontext handle) {
  const Context* peer = nullptr;
  CUBIND_PASS_ON(find_peer(handle, peer));
  CUBIND_REQUIRE(enabled_peers().erase({current_context().handle, peer->handle}) != 0,
                 PEER_ACCESS_NOT_ENABLED);
  return CUDA_SUCCESS;
}

// A copy needs no access to be enabled: the driver would go through the host.
CUresult copy_between(CUcontext to, CUcontext from, const CUDA_MEMCPY3D& box, Queue queue) {
  for (const CUcontext handle : {to, from}) {
    const Context* context = nullptr;
    CUBIND_PASS_ON(named_context(handle, context));
  }
  return copy_box(box, queue);
}

CUDA_MEMCPY3D device_row(CUdeviceptr to, CUdeviceptr from, std::size_t size) {
  return box_between({CU_MEMORYTYPE_DEVICE, to}, {CU_MEMORYTYPE_DEVICE, from}, {size});
}

CUBIND_MODEL(cuMemcpyPeer, init, CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
             CUcontext from_context, std::size_t size) {
  return copy_between(to_context, from_context, device_row(to, from, size), {});
}

CUBIND_MODEL(cuMemcpyPeerAsync, init, CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
             CUcontext from_context, std::size_t size, CUstream stream) {
  return copy_between(to_context, from_context, device_row(to, from, size), stream);
}

CUresult copy_peer_box(const CUDA_MEMCPY3D_PEER* wanted, Queue queue) {
  CUBIND_REQUIRE(wanted != nullptr, INVALID_VALUE);
  CUDA_MEMCPY3D box = flat_box(*wanted);
  box.srcZ = wanted->srcZ, box.dstZ = wanted->dstZ;
  box.srcLOD = wanted->srcLOD, box.dstLOD = wanted->dstLOD;
  box.srcHeight = wanted->srcHeight, box.dstHeight = wanted->dstHeight;
  box.Depth = wanted->Depth;
  return copy_between(wanted->dstContext, wanted->srcContext, box, queue);
}

CUBIND_MODEL(cuMemcpy3DPeer, init, const CUDA_MEMCPY3D_PEER* box) { return copy_peer_box(box, {}); }
CUBIND_MODEL(cuMemcpy3DPeerAsync, init, const CUDA_MEMCPY3D_PEER* box, CUstream stream) {
  return copy_peer_box(box, stream);
}

}  // namespace

bool can_reach(int device, int owner) { return subject<Peers>().apart.count({device, owner}) == 0; }

}  // namespace cubind_mock

void cubind::mock::set_can_access_peer(int device, int peer, bool can) {
  using namespace cubind_mock;
  const Lock lock;
  if (!find_device(device) || !find_device(peer) || device == peer) {
    detail::misuse("peers are two different devices, and " + std::to_string(device) + " and " +
                   std::to_string(peer) + " are not; call set_device_count first");
  }
  auto& apart = subject<Peers>().apart;
  can ? void(apart.erase({device, peer})) : void(apart.insert({device, peer}));
}
