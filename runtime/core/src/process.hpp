// State that is right before main, at exit, and in the child of a fork.
#pragma once

#include <atomic>
#include <cubind/detail/origin.hpp>
#include <mutex>

namespace cubind::detail {

/// Made on first use and never destroyed. A child gets a new one, since another thread may have
/// held a lock of the parent's.
template <class State>
CUBIND_HIDDEN State& per_process() {
  struct box {
    int process;
    const box* parents;  // Keeps it reachable, for leak checkers.
    State state{};
  };
  static std::atomic<box*> current{nullptr};
  box* known = current.load(std::memory_order_acquire);
  while (known == nullptr || known->process != this_process()) {
    auto* const made = new box{this_process(), known};
    if (current.compare_exchange_strong(known, made)) return made->state;
    delete made;
  }
  return known->state;
}

/// No other thread of this process ever has the same number, in any copy of cubind.
CUBIND_HIDDEN CUBIND_COLD unsigned long long this_thread() noexcept;

/// For a destructor, which can only drop a failure to allocate or to start a thread.
template <class Work>
void without_throwing(Work work) noexcept {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  try {
    work();
  } catch (...) {  // NOLINT(bugprone-empty-catch)
  }
#else
  work();
#endif
}

/// Runs `work(state)` on this process's State, under its `mutex`, and drops what that throws.
template <class State, class Work>
CUBIND_HIDDEN void with_locked(Work work) noexcept {
  without_throwing([&] {
    auto& state = per_process<State>();
    const std::lock_guard lock(state.mutex);
    work(state);
  });
}

}  // namespace cubind::detail
