// The rule of owners: once, in the context that made it, from any thread and at any moment.
#include "closures.hpp"
#include "contexts.hpp"
#include "driver_calls.hpp"
#include "driver_log.hpp"
#include "ends.hpp"
#include "lives.hpp"
#include "open_captures.hpp"
#include "ordered_free.hpp"
#include "process.hpp"
#include "releasing.hpp"

#include <cstdlib>
#include <cubind/detail/hooks.hpp>
#include <cubind/detail/known_kernels.hpp>
#include <vector>

namespace cubind::detail {
namespace {

bool ends_with_context(const release_rule& rule) { return rule.context > context_rule::outlived; }

word handle_in(const release_rule& rule, const void* claimed) {
  return word_at(claimed, rule.handle_offset, rule.handle_size);
}

word extra_in(const release_rule& rule, const void* claimed) {
  return word_at(claimed, rule.extra_offset, rule.extra_size);
}

long long count_in(const release_rule& rule, const void* claimed) {
  return rule.extra_size == 0 ? 1 : static_cast<long long>(extra_in(rule, claimed));
}

word stream_in(const release_rule& rule, const void* claimed) {
  const word stream = extra_in(rule, claimed);
  if (stream != 0 || rule.stream == stream_rule::unknown) return stream;
  return rule.stream == stream_rule::legacy_default_stream ? cuda::legacy_stream
                                                           : cuda::per_thread_stream;
}

void after_release(const release_rule& rule, word handle) {
  if (rule.tracking == tracking_rule::context) note_end_of_context(handle);
  if (rule.tracking == tracking_rule::stream) {
    note_end_of(handle);
    after_capture_ends(true);
    // Ending a spoilt capture writes to the log, though the call succeeds.
    if (CUBIND_UNLIKELY(has_read_log())) pass_over_log();
  }
  if (rule.tracking == tracking_rule::code || rule.tracking == tracking_rule::thread)
    drop_jit_log(handle);
  if (rule.tracking == tracking_rule::needed) note_end_of(handle);
}

/// One owner's release, outside any callback.
class ending {
 public:
  ending(const release_rule& rule, const void* claimed, const origin& from, void* current)
      : rule_(rule), facts_(*rule.facts), claimed_(claimed), from_(from), current_(current) {}

  void run() {
    if (rule_.ends_last) finish_releases();
    // A failure would overwrite the error that the program has yet to read.
    is_error_pending_ =
        facts_.peek_last_error != nullptr && facts_.peek_last_error() != facts_.success;
    const bool stays =
        !is_error_pending_ || (rule_.stream != stream_rule::none && from_.context != nullptr);
    if (stays) attempt();
    if (CUBIND_UNLIKELY(!stays || status_ != facts_.success)) recover(stays);
  }

 private:
  void attempt() {
    surroundings entered;
    const bool context_lasts = from_.context != nullptr && lasts(*from_.context);
    if (!context_lasts && from_.context != nullptr && ends_with_context(rule_)) return;
    if (context_lasts) entered.enter(*from_.context, current_);
    if (CUBIND_UNLIKELY(rule_.selects_device)) entered.keep_current();
    if (rule_.upsets_capture) entered.relax_capture();
    if (rule_.tracking == tracking_rule::stream) abandon_capture(handle_);
    if (rule_.tracking == tracking_rule::closure && closures_ == nullptr)
      closures_ = take_closures(handle_);
    if (CUBIND_UNLIKELY(rule_.around != nullptr)) {
      const auto work = [](void* self) { static_cast<ending*>(self)->call(); };
      if (!rule_.around(rule_, claimed_, from_, work, this)) return;
    } else if (rule_.stream == stream_rule::none || from_.context == nullptr) {
      call();
    } else if (!context_lasts || from_.has_lost_stream || !free_in_order()) {
      free_after_waiting();
    }
    if (CUBIND_UNLIKELY(status_ != facts_.success)) return judge();
    after_release(rule_, handle_);
    if (CUBIND_UNLIKELY(closures_ != nullptr))
      drop_closures(closures_, ends_with_context(rule_) ? from_ : origin());
  }

  CUBIND_COLD void recover(bool has_tried) {
    // While a context that has ended is current, the driver refuses even what outlived it.
    const bool is_hindered = status_ == cuda::context_is_destroyed && current_ != nullptr &&
                             rule_.context != context_rule::none && !ends_with_context(rule_);
    const bool may_move = rule_.tracking != tracking_rule::thread ||
                          (from_.watched != nullptr && from_.watched->has_left_thread);
    if (!has_tried || (is_hindered && may_move)) {
      current_ = nullptr;
      run_on_new_thread([](void* self) { static_cast<ending*>(self)->attempt(); }, this);
    }
    if (failed_.state != nullptr) report_failed_release(failed_);
  }

  void call() {
    status_ = rule_.call(claimed_);
    if (status_ != facts_.success && facts_.clear_last_error != nullptr) facts_.clear_last_error();
  }

  /// False if the stream cannot take the free: it is unknown, or has ended, or is capturing.
  bool free_in_order() {
    word stream = stream_in(rule_, claimed_);
    if (stream == 0 || (stream > cuda::per_thread_stream && may_have_ended(stream, from_))) {
      return false;
    }
    // No thread can name another's stream, but the legacy stream follows them all.
    const bool is_elsewhere = stream == cuda::per_thread_stream && from_.mark != this_thread();
    if (is_elsewhere) stream = cuda::legacy_stream;
    const ordered_free alone;
    // Any other stream refuses earlier memory without harm to its capture, and takes its own.
    if (stream == cuda::legacy_stream && !is_usable(stream)) return false;
    if (is_elsewhere || is_error_pending_) {
      free_on(pointer_from(stream));
    } else {
      call();
    }
    return status_ == facts_.success || !may_have_met_capture(stream);
  }

  // C code on another thread may have ended the capture since it refused the free.
  CUBIND_COLD bool may_have_met_capture(word stream) const {
    return (status_ == cuda::invalid_value && from_.captured_in == 0) ||
           status_ == cuda::capture_implicit || !is_usable(stream);
  }

  CUBIND_COLD static bool is_usable(word stream) {
    int capture = 0;
    return cuda::stream_is_capturing(pointer_from(stream), &capture) == cuda::success &&
           capture == 0;
  }

  CUBIND_COLD void free_on(void* stream) {
    called_ = &cuda::mem_free_async.described;
    status_ = cuda::mem_free_async(handle_, stream);
  }

  // cuMemFree needs no stream, but the pool goes on counting what it frees.
  CUBIND_COLD void free_after_waiting() {
    called_ = &cuda::mem_free.described;
    has_waited_ = true;
    status_ = wait_for_context(from_);
    if (status_ != cuda::success) return;
    surroundings at_home;  // A green context's memory outlives it.
    if (!has_ended(from_)) at_home.enter(*from_.context->home, nullptr);
    void* stream = nullptr;
    if (has_context() && cuda::stream_create(&stream, cuda::non_blocking_stream) == cuda::success) {
      free_on(stream);
      cuda::stream_synchronize(stream);
      cuda::stream_destroy(stream);
    } else {
      status_ = cuda::mem_free(handle_);
    }
  }

  CUBIND_COLD void judge() {
    for (const int* gone = facts_.gone; *gone != facts_.success; ++gone) {
      if (*gone == status_) return;
    }
    // A capture that fails takes its allocations along.
    const bool never_existed = from_.captured_in != 0 && status_ == cuda::invalid_value;
    if (never_existed && (has_waited_ || from_.captured_in != capture_era())) return;
    if (rule_.tracking == tracking_rule::references && leave_to_capture(handle_)) return;
    without_throwing([&] {
      failed_ = explain(facts_, *called_, status_, "xhandle", handle_);
      if (!never_existed) return;
      failed_ = with_note(failed_,
                          "this was allocated in a capture, and its graph has not run; end its "
                          "owner before the capture ends");
    });
  }

  const release_rule& rule_;
  const library_facts& facts_;
  const void* claimed_;
  const origin& from_;
  void* current_;
  word handle_ = handle_in(rule_, claimed_);
  void* closures_ = nullptr;
  const symbol* called_ = rule_.called;
  int status_ = facts_.success;
  bool is_error_pending_ = false;
  bool has_waited_ = false;
  failure failed_{nullptr};
};

std::atomic<bool> is_exiting{false};

CUBIND_COLD void begin_tracking(const release_rule& rule, const void* claimed, origin& from,
                                bool is_just_made) {
  if (rule.tracking == tracking_rule::code) forget_kernels();
  if (rule.tracking == tracking_rule::thread) from.mark = this_thread();
  if (rule.tracking == tracking_rule::references || rule.tracking == tracking_rule::thread) {
    from.watched = own(handle_in(rule, claimed), count_in(rule, claimed), from.is_borrowed);
  }
  if (rule.tracking == tracking_rule::shares) from.watched = share(extra_in(rule, claimed));
  // An earlier thing may have had its address.
  if (rule.tracking >= tracking_rule::needed && is_just_made)
    forget_need_of(handle_in(rule, claimed));
  library& loaded = *rule.called->owner;
  if (rule.tracking < tracking_rule::exit || load_acquire(loaded.is_watched_at_exit)) return;
  store_release(loaded.is_watched_at_exit, true);
  // The library registered its own handlers when it was loaded, so this one runs before them.
  std::atexit([] { is_exiting = true; });
}

CUBIND_COLD bool refuse(const release_rule& rule, const char* why) {
  without_throwing([&] {
    report_failed_release(with_note(rule.facts->fail(*rule.called, rule.facts->refused), why));
  });
  return false;
}

/// False if nothing is to be released. It lowers the claim's count to the references that are left.
CUBIND_COLD bool settle_tracking(const release_rule& rule, void* claimed, const origin& from) {
  if (rule.tracking >= tracking_rule::exit && is_exiting) return false;
  if (rule.tracking == tracking_rule::needy && lacks_what_it_needs(handle_in(rule, claimed))) {
    return !has_ended(from) && refuse(rule,
                                      "the handle that it was used with has ended, or that "
                                      "handle's stream has, so it leaks; end it before them");
  }
  if (from.watched == nullptr) return true;
  if (rule.tracking == tracking_rule::shares) return take_share(*from.watched);
  if (rule.tracking == tracking_rule::references) {
    const long long left = take_references(*from.watched, count_in(rule, claimed));
    std::memcpy(static_cast<char*>(claimed) + rule.extra_offset, &left, rule.extra_size);
    return left != 0;
  }
  return from.mark == this_thread() || from.watched->has_left_thread ||
         refuse(rule, "it is unfinished, so only the thread that made it can release it");
}

bool is_left(const release_rule& rule, void* claimed, const origin& from) {
  return rule.tracking < tracking_rule::references || settle_tracking(rule, claimed, from);
}

bool owns(const origin& from) { return from.process == this_process() && !from.is_borrowed; }

}  // namespace

CUBIND_FLATTEN void remember(const release_rule& rule, const void* claimed, origin& from,
                             bool is_just_made) noexcept {
  from.process = this_process();
  if (rule.stream != stream_rule::none) {
    const word stream = stream_in(rule, claimed);
    from.context = context_of_stream(stream);
    from.mark = stream == cuda::per_thread_stream ? this_thread() : watch_end_of(stream);
    if (is_just_made && is_captured(stream)) from.captured_in = capture_era();
  } else if (rule.context == context_rule::of_memory && !is_just_made) {
    from.context = context_of_memory(handle_in(rule, claimed));
  } else if (rule.context == context_rule::of_stream) {
    from.context = home_of(context_of_stream(handle_in(rule, claimed)));
  } else if (rule.context == context_rule::held) {
    from.context = record_of(pointer_from(handle_in(rule, claimed)));
  } else if (rule.context > context_rule::any) {
    from.context = home_of(current_context());
  }
  if (rule.tracking >= tracking_rule::references) begin_tracking(rule, claimed, from, is_just_made);
}

CUBIND_FLATTEN void release(const release_rule& rule, void* claimed, const origin& from) noexcept {
  const origin made = from;  // The handler of a failure may reach the owner.
  if (owns(made)) {
    void* current = nullptr;
    if (rule.context != context_rule::none && is_in_callback(&current) && !was_put_off(claimed)) {
      return put_off(rule, claimed, made);
    }
    if (is_left(rule, claimed, made)) ending(rule, claimed, made, current).run();
  }
  let_go(made.watched);
}

void forget(const origin& from) noexcept {
  if (from.watched != nullptr && from.watched->is_shared) ++from.watched->references;
  let_go(from.watched);
}

handover hand_over(const release_rule& rule, void* claimed, const origin& from) noexcept {
  // The wrapper's one call would not do for these.
  if (CUBIND_UNLIKELY(rule.around != nullptr || rule.aborts)) {
    release(rule, claimed, from);
    return {{}, true, true};
  }
  // A free on a stream that the caller names cannot be put off: it would lose its place.
  if (owns(from) && rule.context != context_rule::none && rule.stream == stream_rule::none &&
      is_in_callback()) {
    put_off(rule, claimed, from);
    return {{}, true, true};
  }
  const bool is_over =
      !owns(from) || !is_left(rule, claimed, from) || (ends_with_context(rule) && has_ended(from));
  handover terms{from, true, is_over};
  let_go(std::exchange(terms.from.watched, nullptr));
  return terms;
}

void release_scope::begin(const release_rule& rule, const void* held,
                          const handover& terms) noexcept {
  is_over_ = terms.is_over;
  if (is_over_) return;
  rule_ = &rule;
  handle_ = handle_in(rule, held);
  if (rule.ends_last) finish_releases();
  if (rule.tracking == tracking_rule::stream) abandon_capture(handle_);
  if (rule.tracking == tracking_rule::closure) closures_ = take_closures(handle_);
  if (terms.is_from_owner && rule.stream != stream_rule::none) unfreed_ = &terms.from;
  if (ends_with_context(rule) && terms.from.context != nullptr) {
    void* current = nullptr;
    cuda::ctx_get_current(&current);
    entered_.enter(*terms.from.context, current);
  }
  if (terms.is_from_owner && rule.selects_device) entered_.keep_current();
  if (terms.is_from_owner && rule.upsets_capture) entered_.relax_capture();
}

// The stream that the caller named has refused the memory, and its owner is empty by now.
void release_scope::free_nevertheless() const noexcept {
  without_throwing([&] {
    std::vector<word> claimed(rule_->size / sizeof(word) + 1);
    std::memcpy(reinterpret_cast<char*>(claimed.data()) + rule_->handle_offset, &handle_,
                rule_->handle_size);
    origin from = *unfreed_;
    from.has_lost_stream = true;
    release(*rule_, claimed.data(), from);
  });
}

void release_scope::done() const noexcept {
  unfreed_ = nullptr;
  if (rule_ == nullptr) return;
  if (rule_->tracking == tracking_rule::references) gives_up(handle_, 1);
  after_release(*rule_, handle_);
  if (closures_ == nullptr) return;
  origin here;
  here.process = this_process();
  if (ends_with_context(*rule_)) here.context = current_context();
  drop_closures(closures_, here);
}

}  // namespace cubind::detail
