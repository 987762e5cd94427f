#include "contexts.hpp"

#include <mutex>

#include "driver_calls.hpp"
#include "handle_map.hpp"
#include "process.hpp"

namespace cubind::detail {
namespace {

struct known_contexts : locked_map {};  // The newest run of each.

const char this_copy = 0;

// Only a stream tells a green context from a regular one. Asking about a default stream would
// invalidate a capture, so this makes one.
const context_record* primary_behind_current(void* current) noexcept {
  void* stream = nullptr;
  if (cuda::stream_create(&stream, cuda::non_blocking_stream) != cuda::success) return nullptr;
  void* regular = current;
  void* green = nullptr;
  cuda::stream_get_contexts(stream, &regular, &green);
  cuda::stream_destroy(stream);
  return regular != current ? record_of(regular) : nullptr;
}

const context_record* look_up(void* context, unsigned long long id, bool is_current) {
  auto& known = per_process<known_contexts>();
  std::unique_lock lock(known.mutex);
  const auto newest = [&] { return static_cast<context_record*>(known.entries[word(context)]); };
  const auto is_known = [&] {
    return newest() != nullptr && newest()->id == id && !newest()->has_ended;
  };
  if (is_known()) return newest();
  lock.unlock();
  const context_record* primary = is_current ? primary_behind_current(context) : nullptr;
  lock.lock();
  if (is_known()) return newest();
  if (newest() != nullptr) newest()->has_ended = true;
  auto* const made = new context_record{context, id, primary, newest(), &this_copy};
  if (primary == nullptr) made->home = made;
  known.entries[word(context)] = made;
  return made;
}

CUBIND_COLD const context_record* look_up_or_null(void* context, unsigned long long id,
                                                  bool is_current) noexcept {
  const context_record* found = nullptr;
  without_throwing([&] { found = look_up(context, id, is_current); });
  return found;
}

const context_record* identify(void* context, bool is_current) noexcept {
  if (context == nullptr) return nullptr;
  unsigned long long id = 0;
  const int status = cuda::ctx_get_id(context, &id);
  if (status != cuda::success && status != cuda::no_function) return nullptr;
  thread_local const context_record* last = nullptr;
  if (last == nullptr || last->handle != context || last->id != id || last->has_ended) {
    last = look_up_or_null(context, id, is_current);
  }
  return last;
}

}  // namespace

const context_record* record_of(void* context) noexcept { return identify(context, false); }

bool is_of_this_copy(const context_record& context) noexcept { return context.copy == &this_copy; }

const context_record* current_context() noexcept {
  void* current = nullptr;
  cuda::ctx_get_current(&current);
  return identify(current, true);
}

const context_record* context_of_stream(word stream) noexcept {
  if (stream <= cuda::per_thread_stream) return current_context();
  void* regular = nullptr;
  void* green = nullptr;
  if (cuda::stream_get_contexts(pointer_from(stream), &regular, &green) == cuda::no_function) {
    cuda::stream_get_ctx(pointer_from(stream), &regular);
  }
  return record_of(regular);
}

const context_record* context_of_memory(word address) noexcept {
  void* context = nullptr;
  const int status = cuda::pointer_get_attribute(&context, cuda::context_attribute, address);
  return status == cuda::success ? record_of(context) : home_of(current_context());
}

bool lasts(const context_record& context) noexcept {
  if (context.has_ended) return false;
  unsigned long long id = 0;
  switch (cuda::ctx_get_id(context.handle, &id)) {
    case cuda::success:
      return id == context.id || context.id == 0;
    case cuda::not_initialized:
    case cuda::deinitialized:
    case cuda::invalid_context:
    case cuda::context_is_destroyed:
      context.has_ended = true;
      return false;
    default:
      return true;  // The release will say what is wrong.
  }
}

void note_end_of_context(word handle) noexcept {
  with_locked<known_contexts>([&](known_contexts& known) {
    const auto found = known.entries.find(handle);
    if (found != known.entries.end() && found->second != nullptr) {
      static_cast<context_record*>(found->second)->has_ended = true;
    }
  });
}

bool is_in_callback(void** current) noexcept {
  void* unwanted = nullptr;
  return cuda::ctx_get_current(current != nullptr ? current : &unwanted) == cuda::not_permitted;
}

bool has_context() noexcept { return current_context() != nullptr; }

bool has_ended(const origin& from) noexcept {
  return from.process != this_process() || (from.context != nullptr && !lasts(*from.context->home));
}

// cuCtxSynchronize invalidates every capture of the context. The driver also waits before it frees
// ordinary memory, and in the relaxed mode that harms none.
int wait_for_context(const origin& from) noexcept {
  if (from.context == nullptr || has_ended(from)) return cuda::success;
  surroundings entered;
  entered.enter(*from.context->home, nullptr);
  entered.relax_capture();
  cuda::address scratch = 0;
  if (cuda::scratch_alloc(&scratch, 1) != cuda::success) return cuda::ctx_synchronize();
  return cuda::scratch_free(scratch);
}

void surroundings::enter(const context_record& context, void* current) noexcept {
  if (context.handle != current && cuda::ctx_push(context.handle) == cuda::success) {
    pushed_ = context.handle;
  }
}

void surroundings::keep_current() noexcept {
  keeps_current_ = cuda::ctx_get_current(&kept_) == cuda::success;
}

void surroundings::restore_current() const noexcept {
  void* current = kept_;
  cuda::ctx_get_current(&current);
  if (current != kept_) cuda::ctx_set_current(kept_);
}

void surroundings::relax_capture() noexcept {
  int mode = cuda::relaxed_capture;
  if (cuda::exchange_capture_mode(&mode) == cuda::success) capture_mode_ = mode;
}

surroundings::~surroundings() {
  if (capture_mode_ != -1) cuda::exchange_capture_mode(&capture_mode_);
  if (CUBIND_UNLIKELY(keeps_current_)) restore_current();
  if (pushed_ == nullptr) return;
  // A release that ends the context has popped it.
  void* current = pushed_;
  cuda::ctx_get_current(&current);
  if (current == pushed_) cuda::ctx_pop(&current);
}

}  // namespace cubind::detail
