// The model of what a stream keeps for its later work. None of it changes how that work runs here.
#include "streams.hpp"

namespace cubind_mock {
namespace {

CUresult check_stream_attribute(CUstream stream, CUstreamAttrID id, const void* value) {
  CUBIND_PASS_ON(check_stream(stream));
  bool is_for_streams = id == CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW ||
                        id == CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY ||
                        id == CU_LAUNCH_ATTRIBUTE_PRIORITY;
#if CUDA_VERSION >= 12000
  is_for_streams = is_for_streams || id == CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP ||
                   id == CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN;
#endif
  return is_for_streams && value != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUBIND_MODEL(cuStreamGetAttribute, init, CUstream handle, CUstreamAttrID id,
             CUstreamAttrValue* out) {
  CUBIND_PASS_ON(check_stream_attribute(handle, id, out));
  const Stream& stream = stream_of(handle);
  if (stream.settings.count(id) != 0) return give(out, stream.settings.at(id));
  KernelCall unset{};
  unset.stream_priority = stream.priority;
  *out = attribute_of(unset, id);
  // One that was never set reads as -1, which is no enumerator.
  if (id == CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY)
    std::memset(&out->syncPolicy, 0xff, sizeof out->syncPolicy);
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuStreamSetAttribute, init, CUstream handle, CUstreamAttrID id,
             const CUstreamAttrValue* value) {
  CUBIND_PASS_ON(check_stream_attribute(handle, id, value));
  Stream& stream = stream_of(handle);
  if (id == CU_LAUNCH_ATTRIBUTE_PRIORITY) {
    return give(&stream.priority, std::clamp(value->priority, greatest_priority, 0));
  }
  if (id == CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY) {
    CUBIND_REQUIRE(value->syncPolicy >= CU_SYNC_POLICY_AUTO &&
                       value->syncPolicy <= CU_SYNC_POLICY_BLOCKING_SYNC,
                   INVALID_VALUE);
  }
  if (id == CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW) {
    const CUaccessPolicyWindow& window = value->accessPolicyWindow;
    const auto most =
        device_attribute(stream.device, CU_DEVICE_ATTRIBUTE_MAX_ACCESS_POLICY_WINDOW_SIZE);
    CUBIND_REQUIRE(window.num_bytes <= static_cast<std::size_t>(most) && window.hitRatio >= 0 &&
                       window.hitRatio <= 1 && window.missProp != CU_ACCESS_PROPERTY_PERSISTING,
                   INVALID_VALUE);
  }
  stream.settings[id] = *value;
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuStreamCopyAttributes, init, CUstream to, CUstream from) {
  CUBIND_PASS_ON(check_stream(to));
  CUBIND_PASS_ON(check_stream(from));
  CUBIND_REQUIRE(stream_of(to).parent == stream_of(from).parent, INVALID_VALUE);
  stream_of(to).settings = stream_of(from).settings;
  return give(&stream_of(to).priority, stream_of(from).priority);
}

}  // namespace
}  // namespace cubind_mock
