// The bodies of the written trampolines, for the legacy default stream.
#undef CUDA_API_PER_THREAD_DEFAULT_STREAM

#include "stream_trampolines.hpp"

#if defined(CUBIND_TRAMPOLINE_cuCtxCreate_v3)
#include <climits>
#include <cubind/driver/api/ctx.hpp>
#include <cubind/driver/failure.hpp>
#include <cubind/kit/driver/trampolines.hpp>

namespace cubind {
inline namespace CUBIND_TOOLKIT_NAMESPACE {
namespace driver {
namespace {

// Without affinities the call is a plain one, with no parameters.
CUctxCreateParams* with_affinities(CUctxCreateParams& storage, const CUexecAffinityParam* first,
                                   int count) noexcept {
  storage.execAffinityParams = const_cast<CUexecAffinityParam*>(first);
  storage.numExecAffinityParams = count;
  return count == 0 ? nullptr : &storage;
}

result<unique_context> create(span<const CUexecAffinityParam> affinities, ctx_flags flags,
                              device dev) {
  if (affinities.size() > INT_MAX) return detail::refuse("cuCtxCreate", "too many affinities");
  CUctxCreateParams storage{};
  return try_ctx_create(
      flags, dev, with_affinities(storage, affinities.data(), static_cast<int>(affinities.size())));
}

}  // namespace

CUresult raw::ctx_create_v3_trampoline::operator()(CUcontext* created,
                                                   CUexecAffinityParam* affinities, int count,
                                                   unsigned int flags,
                                                   CUdevice dev) const noexcept {
  CUctxCreateParams storage{};
  return ctx_create(created, with_affinities(storage, affinities, count), flags, dev);
}

result<unique_context> try_ctx_create_v3(span<const CUexecAffinityParam> affinities,
                                         ctx_flags flags, device dev) {
  return create(affinities, flags, dev);
}

unique_context ctx_create_v3(span<const CUexecAffinityParam> affinities, ctx_flags flags,
                             device dev) {
  return create(affinities, flags, dev).value();
}

}  // namespace driver
}  // namespace CUBIND_TOOLKIT_NAMESPACE
}  // namespace cubind
#endif
