// The helpers that "hooks" in specs/ may have a wrapper call. They take C values.
#pragma once

#include <cubind/detail/release_rule.hpp>
#include <cubind/detail/report.hpp>
#include <string>

namespace cubind::detail {

using ::cubind::finish_releases;

/// The handle no longer needs the thread that made it.
CUBIND_HIDDEN void leaves_thread(const void* handle) noexcept;

/// From now on, releasing `thing` uses `other`, or releasing what needs `thing` does.
CUBIND_HIDDEN void needs(const void* thing, const void* other) noexcept;

// Ownership that moves.

CUBIND_HIDDEN CUBIND_COLD void add_references(word handle, long long count) noexcept;

/// The call has released references, or taken them over, so no owner releases them again.
template <class Handle>
void gives_up(Handle handle, long long count) noexcept {
  add_references(word(handle), -count);
}

/// The call has released one reference of everything that begins in this range of addresses.
CUBIND_HIDDEN CUBIND_COLD void gives_up_range(word start, word size) noexcept;

/// The call has added references, which a later call may give up in place of an owner's.
template <class Handle>
void regains(Handle handle, long long count) noexcept {
  add_references(word(handle), count);
}

/// The call has released one count of the subject. Unless an owner gave that count away, the next
/// of the subject's owners to end releases nothing.
CUBIND_HIDDEN CUBIND_COLD void gives_up_share_of(word subject) noexcept;
template <class Subject>
void gives_up_share(Subject subject) noexcept {
  gives_up_share_of(word(subject));
}

/// While one lasts, no owner is freeing memory in a stream's order.
struct CUBIND_HIDDEN capture_change {
  capture_change() noexcept;
  capture_change(const capture_change&) = delete;
  capture_change& operator=(const capture_change&) = delete;
  ~capture_change();
};

template <class Function, class... Arguments>
auto apart_from_frees(Function& call, Arguments... arguments) noexcept {
  const capture_change alone;
  return call(arguments...);
}

// The same for the calls that begin and end a capture, which releases that wait for the device must
// keep clear of.

CUBIND_HIDDEN void capture_may_begin(word stream) noexcept;
CUBIND_HIDDEN void capture_has_begun(word stream, bool has_begun) noexcept;
CUBIND_HIDDEN void capture_may_end(word stream) noexcept;

template <class Function, class Stream, class... Others>
auto begin_capture(Function& call, Stream stream, Others... others) noexcept {
  capture_may_begin(word(stream));
  const auto status = apart_from_frees(call, stream, others...);
  capture_has_begun(word(stream), status == 0);
  return status;
}

/// `capture_ended` or `capture_failed` must follow.
template <class Function, class Stream, class... Others>
auto end_capture(Function& call, Stream stream, Others... others) noexcept {
  capture_may_end(word(stream));
  return apart_from_frees(call, stream, others...);
}

/// `graph` is the caller's, or null where the capture makes its own.
CUBIND_HIDDEN void capture_began(void* stream, void* graph) noexcept;
/// If the graph is the caller's, the owner that is made for it next only borrows it.
CUBIND_HIDDEN void capture_ended(void* stream, void* graph) noexcept;
/// The driver destroys the graph of a capture that fails, even if it was the caller's.
CUBIND_HIDDEN failure capture_failed(failure cause, void* stream) noexcept;

// The JIT's log.

struct jit_log_options;

/// The options of one load or link, with a log added where they ask for none.
class CUBIND_HIDDEN jit_log {
 public:
  jit_log(unsigned given, const void* given_ids, void** given_values);
  /// Keeps it for `with_jit_log_of`. `made` is null after a failure.
  void keep(void* made, bool is_complete) noexcept;

  unsigned count;
  void* ids;
  void** values;

 private:
  jit_log_options* own_;
};

template <class Function, class Id, class State>
auto link_with_jit_log(Function& create, unsigned count, Id* ids, void** values, State* made) {
  jit_log log(count, ids, values);
  const auto status = create(log.count, static_cast<Id*>(log.ids), log.values, made);
  log.keep(status == 0 ? *made : nullptr, false);
  return status;
}

template <class Function, class Library, class Source, class Id, class... Others>
auto load_with_jit_log(Function& load, Library* made, Source source, Id* ids, void** values,
                       unsigned count, Others... others) {
  jit_log log(count, ids, values);
  const auto status =
      load(made, source, static_cast<Id*>(log.ids), log.values, log.count, others...);
  log.keep(status == 0 ? *made : nullptr, true);
  return status;
}

/// The log of a link state or a library; for null, that of this thread's last failure to make one.
CUBIND_COLD failure with_jit_log_of(failure cause, void* made);
/// These compile once more to get the log, unless the caller's options asked for it.
CUBIND_COLD failure with_jit_log_of_image(failure cause, const void* image, unsigned count = 0,
                                          const void* ids = nullptr, void** values = nullptr);
CUBIND_COLD failure with_jit_log_of_file(failure cause, const char* path);

/// Has the driver compile a library for the current context. Its state is null if that worked.
CUBIND_HIDDEN failure compile_library(const library_facts& facts, void* library);

// The logs of other compilers.

template <class Handle, class Measure, class Fetch>
CUBIND_COLD failure with_log_from(failure cause, Handle handle, Measure& measure, Fetch& fetch) {
  std::size_t size = 0;
  if (handle == nullptr || measure(handle, &size) != 0 || size == 0) return cause;
  std::string log(size, '\0');
  return fetch(handle, log.data()) == 0 ? with_log(cause, log.c_str()) : cause;
}

/// For a function that makes a handle even when it fails.
template <class Handle, class Release>
failure after_releasing(failure cause, Handle* made, Release& release) noexcept {
  if (*made != nullptr) release(made);
  return cause;
}

}  // namespace cubind::detail
