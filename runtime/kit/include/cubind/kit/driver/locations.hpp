// CUDA 13 takes a location where 12 takes a device. These overloads let either stand under both.
#pragma once

#include <cubind/driver/api.hpp>

namespace cubind {
inline namespace CUBIND_TOOLKIT_NAMESPACE {
namespace driver {

#if CUDA_VERSION >= 13000
namespace detail {
inline CUmemLocation location_of(driver::device device) noexcept {
  CUmemLocation location{};
  const bool is_host = device.native() == CU_DEVICE_CPU;
  location.type = is_host ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE;
  location.id = is_host ? 0 : device.native();
  return location;
}
}  // namespace detail

/// For a device, or for `constants::device_cpu`.
inline result<void> try_mem_advise(device_ptr pointer, size_t count, memory_advise advice,
                                   driver::device device) {
  return try_mem_advise(pointer, count, advice, detail::location_of(device));
}
inline void mem_advise(device_ptr pointer, size_t count, memory_advise advice,
                       driver::device device) {
  try_mem_advise(pointer, count, advice, device).value();
}

inline namespace CUBIND_STREAM_MODE {
/// To a device, or to `constants::device_cpu`.
inline result<void> try_mem_prefetch_async(device_ptr pointer, size_t count, driver::device device,
                                           driver::stream stream) {
  return try_mem_prefetch_async(pointer, count, detail::location_of(device), 0, stream);
}
inline void mem_prefetch_async(device_ptr pointer, size_t count, driver::device device,
                               driver::stream stream) {
  try_mem_prefetch_async(pointer, count, device, stream).value();
}
}  // namespace CUBIND_STREAM_MODE

#elif CUDA_VERSION >= 12020
/// cuMemAdvise_v2. Since 12.2.
inline result<void> try_mem_advise(device_ptr pointer, size_t count, memory_advise advice,
                                   CUmemLocation location) {
  return try_mem_advise_v2(pointer, count, advice, location);
}
inline void mem_advise(device_ptr pointer, size_t count, memory_advise advice,
                       CUmemLocation location) {
  mem_advise_v2(pointer, count, advice, location);
}

inline namespace CUBIND_STREAM_MODE {
/// cuMemPrefetchAsync_v2. Since 12.2.
inline result<void> try_mem_prefetch_async(device_ptr pointer, size_t count, CUmemLocation location,
                                           unsigned int flags, driver::stream stream) {
  return try_mem_prefetch_async_v2(pointer, count, location, flags, stream);
}
inline void mem_prefetch_async(device_ptr pointer, size_t count, CUmemLocation location,
                               unsigned int flags, driver::stream stream) {
  mem_prefetch_async_v2(pointer, count, location, flags, stream);
}
}  // namespace CUBIND_STREAM_MODE
#endif

}  // namespace driver
}  // namespace CUBIND_TOOLKIT_NAMESPACE
}  // namespace cubind
