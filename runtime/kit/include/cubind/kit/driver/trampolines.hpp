// The trampolines whose replacement has another shape. specs/trampolines gives their stages, and
// raw.hpp defines a macro for each while it forwards.
#pragma once

#include <cubind/driver/owners.hpp>
#include <cubind/driver/raw.hpp>

namespace cubind {
inline namespace CUBIND_TOOLKIT_NAMESPACE {
namespace driver {

#if defined(CUBIND_TRAMPOLINE_cuCtxCreate_v3)
CUBIND_TRAMPOLINE_cuCtxCreate_v3("") unique_context
    ctx_create_v3(span<const CUexecAffinityParam> affinities, ctx_flags flags, device dev);
CUBIND_TRAMPOLINE_cuCtxCreate_v3("try_") result<unique_context> try_ctx_create_v3(
    span<const CUexecAffinityParam> affinities, ctx_flags flags, device dev);
#endif

#if defined(CUBIND_TRAMPOLINE_cuStreamGetCaptureInfo_v2)
inline namespace CUBIND_STREAM_MODE {
struct stream_get_capture_info_v2_result {
  stream_capture_status status;
  cuuint64_t id;
  driver::graph graph;
  span<const graph_node> dependencies;
};

CUBIND_TRAMPOLINE_cuStreamGetCaptureInfo_v2("") stream_get_capture_info_v2_result
    stream_get_capture_info_v2(driver::stream stream);
CUBIND_TRAMPOLINE_cuStreamGetCaptureInfo_v2("try_")
    result<stream_get_capture_info_v2_result> try_stream_get_capture_info_v2(driver::stream stream);
}  // namespace CUBIND_STREAM_MODE
#endif

}  // namespace driver
}  // namespace CUBIND_TOOLKIT_NAMESPACE
}  // namespace cubind
