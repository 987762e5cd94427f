// Allocates, shares and frees an array's memory.
//
// An array remembers no stream: by the time it ends, that stream may be gone, and others may be
// using the memory. It remembers its context, and frees only after that context's work is done.
#include <atomic>
#include <cstdint>
#include <cubind/kit/detail/buffer.hpp>
#include <memory>
#include <string>

#include "call.hpp"

namespace cubind {
inline namespace CUBIND_TOOLKIT_NAMESPACE {
namespace driver::detail {

struct allocation {
  CUcontext context = nullptr;
  CUdevice device = 0;
  void (*give_back)(void*) = nullptr;  ///< Null for memory of our own.
  void* owner = nullptr;
  std::atomic<std::size_t> count{1};
  std::atomic<bool> was_shared{false};
};

namespace {

/// Allocating and freeing are forbidden while any thread captures a graph, in case the caller
/// expects them to be captured. An array does not, and must not spoil another's capture.
class relaxed_capture {
 public:
  relaxed_capture() noexcept : is_set_(exchange()) {}
  relaxed_capture(const relaxed_capture&) = delete;
  ~relaxed_capture() {
    if (is_set_) exchange();
  }

 private:
  bool exchange() noexcept {
    return raw::thread_exchange_stream_capture_mode(&mode_) == CUDA_SUCCESS;
  }

  CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
  bool is_set_;
};

result<std::unique_ptr<allocation>> record_in(const scoped_context& entered) {
  auto record = std::make_unique<allocation>();
  record->context = entered.get().native();
  const auto found = checked_call(raw::ctx_get_device, &record->device);
  if (!found) return found.error();
  return {std::move(record)};
}

result<void*> allocate_bytes(std::size_t size, memory_kind kind, CUstream queue) {
  const relaxed_capture relaxed;
  CUdeviceptr address = 0;
  void* host = nullptr;
  result<void> done;
  switch (kind) {
    case memory_kind::device:
      done = checked_call(raw::mem_alloc, &address, size);
      break;
    case memory_kind::pinned:
      done = checked_call(raw::mem_host_alloc, &host, size,
                          unsigned{CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP});
      break;
    case memory_kind::managed:
      done = checked_call(raw::mem_alloc_managed, &address, size, unsigned{CU_MEM_ATTACH_GLOBAL});
      break;
    case memory_kind::stream_ordered:
      done = checked_call(raw::mem_alloc_async, &address, size, queue);
      break;
    default:
      return refuse("array", "the memory kind is none of memory_kind's enumerators");
  }
  if (!done) return done.error();
  return host != nullptr ? host : reinterpret_cast<void*>(address);
}

/// Statuses are dropped: a destructor has nobody to tell, and at exit the driver may be gone.
void free_when_idle(const allocation& record, void* data, memory_kind kind) noexcept {
  const bool is_pushed = raw::ctx_push_current(record.context) == CUDA_SUCCESS;
  const bool is_ours = record.give_back == nullptr;

  // The driver waits by itself before it frees, except for a pool's memory. A capture forbids our
  // own wait; then work may be in flight, and a leak is the lesser harm.
  bool may_be_in_use = false;
  if (is_pushed && (!is_ours || kind == memory_kind::stream_ordered)) {
    may_be_in_use = raw::ctx_synchronize() == CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
  }
  if (is_pushed && is_ours && !may_be_in_use) {
    const relaxed_capture relaxed;
    if (kind == memory_kind::pinned) {
      raw::mem_free_host(data);
    } else {
      raw::mem_free(reinterpret_cast<CUdeviceptr>(data));
    }
  }
  CUcontext popped = nullptr;
  if (is_pushed) raw::ctx_pop_current(&popped);
  if (!is_ours && !may_be_in_use) record.give_back(record.owner);
}

}  // namespace

result<buffer> buffer::allocate(std::size_t count, std::size_t element_size, memory_kind kind,
                                CUstream queue) {
  if (count > PTRDIFF_MAX / element_size) {
    const std::string why = std::to_string(count) + " elements of " + std::to_string(element_size) +
                            " bytes are more than can be addressed";
    return refuse("array", why.c_str());
  }
  buffer made;
  made.kind_ = kind;
  if (count == 0) return {std::move(made)};

  const auto entered = enter_context_of(queue);
  if (!entered) return entered.error();
  auto record = record_in(*entered);
  if (!record) return record.error();
  const auto data = allocate_bytes(count * element_size, kind, queue);
  if (!data) return data.error();
  made.data_ = *data;
  made.size_ = count * element_size;
  made.allocation_ = record->release();
  return {std::move(made)};
}

result<buffer> buffer::adopt(void* data, std::size_t size, memory_kind kind, CUstream queue,
                             void (*give_back)(void*), void* owner) {
  const auto entered = enter_context_of(queue);
  if (!entered) return entered.error();
  auto record = record_in(*entered);
  if (!record) return record.error();
  buffer made;
  made.data_ = data;
  made.size_ = size;
  made.kind_ = kind;
  made.allocation_ = record->release();
  made.allocation_->give_back = give_back;
  made.allocation_->owner = owner;
  return {std::move(made)};
}

buffer buffer::share() const noexcept {
  buffer other;
  other.data_ = data_;
  other.size_ = size_;
  other.kind_ = kind_;
  other.allocation_ = allocation_;
  if (allocation_ != nullptr) {
    allocation_->was_shared = true;
    ++allocation_->count;
  }
  return other;
}

buffer::~buffer() {
  if (allocation_ == nullptr || --allocation_->count != 0) return;
  free_when_idle(*allocation_, data_, kind_);
  delete allocation_;
}

result<void> buffer::reset(CUstream queue) {
  // The caller vouches for its own streams, but not for those of whoever it exported to.
  const bool is_ordered = allocation_ != nullptr && !allocation_->was_shared;
  if (is_ordered && allocation_->give_back != nullptr) {
    if (auto idle = wait_for(queue, "array::reset"); !idle) return idle;
    allocation_->give_back(allocation_->owner);
    delete std::exchange(allocation_, nullptr);
  } else if (is_ordered && kind_ == memory_kind::stream_ordered) {
    const auto entered = enter_context_of(queue);
    if (!entered) return entered.error();
    auto freed = checked_call(raw::mem_free_async, reinterpret_cast<CUdeviceptr>(data_), queue);
    if (!freed) return freed;
    delete std::exchange(allocation_, nullptr);
  }
  *this = buffer();
  return {};
}

result<int> buffer::device_ordinal(CUstream queue) const {
  return allocation_ != nullptr ? result<int>(allocation_->device) : device_ordinal_of(queue);
}

}  // namespace driver::detail
}  // namespace CUBIND_TOOLKIT_NAMESPACE
}  // namespace cubind
