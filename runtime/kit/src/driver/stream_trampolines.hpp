// The bodies of the written trampolines that depend on the default stream: compiled once a mode.
#pragma once

#include <cubind/driver/raw.hpp>

#if defined(CUBIND_TRAMPOLINE_cuStreamGetCaptureInfo_v2)
#include <cubind/driver/api/stream.hpp>
#include <cubind/kit/driver/trampolines.hpp>

// NOLINTBEGIN(misc-definitions-in-headers): each mode defines its own names.
namespace cubind {
inline namespace CUBIND_TOOLKIT_NAMESPACE {
namespace driver {

CUresult raw::stream_get_capture_info_v2_trampoline::operator()(CUstream queue,
                                                                CUstreamCaptureStatus* status,
                                                                cuuint64_t* id, CUgraph* captured,
                                                                const CUgraphNode** dependencies,
                                                                size_t* count) const noexcept {
  return stream_get_capture_info(queue, status, id, captured, dependencies, nullptr, count);
}

inline namespace CUBIND_STREAM_MODE {

stream_get_capture_info_v2_result stream_get_capture_info_v2(driver::stream stream) {
  const auto all = stream_get_capture_info(stream);
  return {all.status, all.id, all.graph, all.dependencies};
}

result<stream_get_capture_info_v2_result> try_stream_get_capture_info_v2(driver::stream stream) {
  const auto all = try_stream_get_capture_info(stream);
  if (!all) return all.error();
  return stream_get_capture_info_v2_result{all->status, all->id, all->graph, all->dependencies};
}

}  // namespace CUBIND_STREAM_MODE
}  // namespace driver
}  // namespace CUBIND_TOOLKIT_NAMESPACE
}  // namespace cubind
// NOLINTEND(misc-definitions-in-headers)
#endif
