// Fills and copies an array's memory in stream order.
#include <algorithm>
#include <cstring>
#include <cubind/kit/detail/buffer.hpp>
#include <string>

#include "call.hpp"

namespace cubind {
inline namespace CUBIND_TOOLKIT_NAMESPACE {
namespace driver::detail {
namespace {

// Above this, an element costs less to copy from the host than to write a word at a time.
constexpr std::size_t largest_spelled_element = 256;

CUdeviceptr address_of(const void* data) { return reinterpret_cast<CUdeviceptr>(data); }

result<bool> is_capturing(CUstream queue) {
  CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
  const auto asked = checked_call(raw::stream_is_capturing, queue, &capture);
  if (!asked) return asked.error();
  return capture != CU_STREAM_CAPTURE_STATUS_NONE;
}

result<void> refuse_capture(CUstream queue, const char* caller) {
  const auto capturing = is_capturing(queue);
  if (!capturing) return capturing.error();
  if (!*capturing) return {};
  return refuse(caller,
                "it waits for the stream, which is capturing a graph; call it outside the capture "
                "(a copy to or from a pinned array can be captured)");
}

result<void> check_lengths(const char* caller, std::size_t source, std::size_t target) {
  if (source == target) return {};
  const std::string why = "the source has " + std::to_string(source) +
                          " elements, and the destination has " + std::to_string(target);
  return refuse(caller, why.c_str());
}

/// Waits, because nothing keeps a host range alive or unchanged once the call has returned.
result<void> copy_and_wait(void* target, const void* source, std::size_t size, CUstream queue,
                           const char* caller) {
  if (size == 0) return {};
  const auto entered = enter_context_of(queue);
  if (!entered) return entered.error();
  auto done = refuse_capture(queue, caller);
  if (done) {
    done = checked_call(raw::memcpy_async, address_of(target), address_of(source), size, queue);
  }
  return done ? checked_call(raw::stream_synchronize, queue) : done;
}

/// Repeats the first `width` bytes of `pattern` over `size` bytes. The width is 1, 2 or 4.
result<void> set(CUdeviceptr target, const unsigned char* pattern, std::size_t width,
                 std::size_t size, CUstream queue) {
  if (width == 1) return checked_call(raw::memset_d8_async, target, *pattern, size, queue);
  if (width == 2) {
    unsigned short half = 0;
    std::memcpy(&half, pattern, sizeof half);
    return checked_call(raw::memset_d16_async, target, half, size / 2, queue);
  }
  unsigned word = 0;
  std::memcpy(&word, pattern, sizeof word);
  return checked_call(raw::memset_d32_async, target, word, size / 4, queue);
}

/// The value travels in the calls' arguments, so no host memory has to outlive them.
result<void> write_element(void* target, const unsigned char* element, std::size_t size,
                           std::size_t width, CUstream queue) {
  if (size > largest_spelled_element && !is_capturing(queue).value_or(true)) {
    return copy_and_wait(target, element, size, queue, "array::fill");
  }
  result<void> done;
  for (std::size_t at = 0; done && at < size; at += width) {
    done = set(address_of(target) + at, element + at, width, width, queue);
  }
  return done;
}

}  // namespace

result<void> buffer::fill(const void* element, std::size_t element_size, CUstream queue) const {
  if (size_ == 0) return {};
  const auto entered = enter_context_of(queue);
  if (!entered) return entered.error();

  const auto* pattern = static_cast<const unsigned char*>(element);
  const CUdeviceptr start = address_of(data_);
  std::size_t widest = 1;
  for (std::size_t width = 1; width <= 4 && (start | element_size) % width == 0; width *= 2) {
    const bool repeats = std::memcmp(pattern, pattern + width, element_size - width) == 0;
    if (repeats) return set(start, pattern, width, size_, queue);
    widest = width;
  }

  // No memset has this pattern: write it once, and double what is written until the end.
  auto done = write_element(data_, pattern, element_size, widest, queue);
  for (std::size_t filled = element_size; done && filled < size_; filled *= 2) {
    const std::size_t size = (std::min)(filled, size_ - filled);
    done = checked_call(raw::memcpy_async, start + filled, start, size, queue);
  }
  return done;
}

result<void> buffer::copy_from(const buffer& source, std::size_t element_size,
                               CUstream queue) const {
  auto fits = check_lengths("array::copy_from", source.size_ / element_size, size_ / element_size);
  if (!fits || size_ == 0 || source.data_ == data_) return fits;
  const auto entered = enter_context_of(queue);
  if (!entered) return entered.error();
  return checked_call(raw::memcpy_async, address_of(data_), address_of(source.data_), size_, queue);
}

result<void> buffer::upload(const void* source, std::size_t count, std::size_t element_size,
                            CUstream queue) const {
  const char* caller = "array::copy_from";
  auto fits = check_lengths(caller, count, size_ / element_size);
  return fits ? copy_and_wait(data_, source, size_, queue, caller) : fits;
}

result<void> buffer::download(void* target, std::size_t count, std::size_t element_size,
                              CUstream queue) const {
  const char* caller = "array::copy_to";
  auto fits = check_lengths(caller, size_ / element_size, count);
  return fits ? copy_and_wait(target, data_, size_, queue, caller) : fits;
}

result<void> buffer::wait_for_host_access(CUstream queue) const {
  if (size_ == 0) return {};
  if (kind_ != memory_kind::pinned && kind_ != memory_kind::managed) {
    return refuse("array::host_view",
                  "the host cannot reach device memory; copy it with to_host, or make the array "
                  "with memory_kind::pinned or memory_kind::managed");
  }
  return wait_for(queue, "array::host_view");
}

result<void> wait_for(CUstream queue, const char* caller) {
  const auto entered = enter_context_of(queue);
  if (!entered) return entered.error();
  auto allowed = refuse_capture(queue, caller);
  return allowed ? checked_call(raw::stream_synchronize, queue) : allowed;
}

result<void> order_streams(CUstream producer, CUstream consumer) {
  if (producer == consumer) return {};
  unique_event ready;
  {
    const auto entered = enter_context_of(producer);
    if (!entered) return entered.error();
    CUevent created = nullptr;
    auto done = checked_call(raw::event_create, &created, unsigned{CU_EVENT_DISABLE_TIMING});
    if (!done) return done;
    ready = unique_event(event(created));
    if (done = checked_call(raw::event_record, created, producer); !done) return done;
  }
  const auto entered = enter_context_of(consumer);
  if (!entered) return entered.error();
  return checked_call(raw::stream_wait_event, consumer, ready.native(), 0U);
}

result<int> device_ordinal_of(CUstream queue) {
  const auto entered = enter_context_of(queue);
  if (!entered) return entered.error();
  CUdevice owner = 0;
  if (auto found = checked_call(raw::ctx_get_device, &owner); !found) return found.error();
  return owner;
}

}  // namespace driver::detail
}  // namespace CUBIND_TOOLKIT_NAMESPACE
}  // namespace cubind
