// CUDA 13 takes a location where 12 takes a device. These overloads let either stand under both.
#pragma once

#include <cubind/runtime/api.hpp>

namespace cubind {
inline namespace CUBIND_TOOLKIT_NAMESPACE {
namespace runtime {

#if CUDART_VERSION >= 13000
namespace detail {
inline cudaMemLocation location_of(runtime::device device) noexcept {
  cudaMemLocation location{};
  const bool is_host = device.native() == cudaCpuDeviceId;
  location.type = is_host ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
  location.id = is_host ? 0 : device.native();
  return location;
}
}  // namespace detail

/// For a device, or for `constants::cpu_device_id`.
inline result<void> try_mem_advise(const void* pointer, size_t count, memory_advise advice,
                                   runtime::device device) {
  return try_mem_advise(pointer, count, advice, detail::location_of(device));
}
inline void mem_advise(const void* pointer, size_t count, memory_advise advice,
                       runtime::device device) {
  try_mem_advise(pointer, count, advice, device).value();
}

inline namespace CUBIND_STREAM_MODE {
/// To a device, or to `constants::cpu_device_id`.
inline result<void> try_mem_prefetch_async(const void* pointer, size_t count,
                                           runtime::device device, runtime::stream stream = {}) {
  return try_mem_prefetch_async(pointer, count, detail::location_of(device), 0, stream);
}
inline void mem_prefetch_async(const void* pointer, size_t count, runtime::device device,
                               runtime::stream stream = {}) {
  try_mem_prefetch_async(pointer, count, device, stream).value();
}
}  // namespace CUBIND_STREAM_MODE

#elif CUDART_VERSION >= 12020
/// cudaMemAdvise_v2. Since 12.2.
inline result<void> try_mem_advise(const void* pointer, size_t count, memory_advise advice,
                                   cudaMemLocation location) {
  return try_mem_advise_v2(pointer, count, advice, location);
}
inline void mem_advise(const void* pointer, size_t count, memory_advise advice,
                       cudaMemLocation location) {
  mem_advise_v2(pointer, count, advice, location);
}

inline namespace CUBIND_STREAM_MODE {
/// cudaMemPrefetchAsync_v2. Since 12.2.
inline result<void> try_mem_prefetch_async(const void* pointer, size_t count,
                                           cudaMemLocation location, unsigned int flags = 0,
                                           runtime::stream stream = {}) {
  return try_mem_prefetch_async_v2(pointer, count, location, flags, stream);
}
inline void mem_prefetch_async(const void* pointer, size_t count, cudaMemLocation location,
                               unsigned int flags = 0, runtime::stream stream = {}) {
  mem_prefetch_async_v2(pointer, count, location, flags, stream);
}
}  // namespace CUBIND_STREAM_MODE
#endif

}  // namespace runtime
}  // namespace CUBIND_TOOLKIT_NAMESPACE
}  // namespace cubind
