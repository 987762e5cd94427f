// The thread that releases for owners that end in a callback. It runs only while it has work.
#include <cstdlib>
#include <list>
#include <mutex>
#include <thread>

#include "contexts.hpp"
#include "process.hpp"
#include "releasing.hpp"

namespace cubind::detail {
namespace {

struct backlog {
  std::mutex mutex;
  std::list<waiting_release> waiting;
  bool is_running = false;
  std::thread worker;
  /// It has finished. A callback must not wait even for that, so the worker does.
  std::thread earlier;
  std::mutex joining;
};

std::atomic<bool> has_worker{false};
thread_local const void* in_turn = nullptr;  // Null except on the worker.

// One type of thread function is one instantiation of std::thread.
std::thread start_thread(void (*work)(void*), void* argument) {
  return std::thread(work, argument);
}

void work_off(void* argument) {
  auto& all = *static_cast<backlog*>(argument);
  std::unique_lock lock(all.mutex);
  std::thread earlier = std::move(all.earlier);
  while (!all.waiting.empty()) {
    waiting_release next = std::move(all.waiting.front());
    all.waiting.pop_front();
    lock.unlock();
    in_turn = next.claimed.data();
    release(*next.rule, next.claimed.data(), next.from);
    lock.lock();
  }
  all.is_running = false;
  lock.unlock();
  if (earlier.joinable()) earlier.join();
}

}  // namespace

bool was_put_off(const void* claimed) noexcept { return claimed == in_turn; }

void put_off(const release_rule& rule, const void* claimed, const origin& from) noexcept {
  // Handlers run in reverse order, so this precedes the driver's own. It runs at dlclose too.
  static std::atomic<bool> finishes_at_exit{false};
  if (!finishes_at_exit.exchange(true)) std::atexit(finish_releases);
  with_locked<backlog>([&](backlog& all) {
    all.waiting.emplace_back(rule, claimed, from);
    if (all.is_running) return;
    std::thread next = start_thread(work_off, &all);
    all.earlier = std::exchange(all.worker, std::move(next));
    all.is_running = true;
    has_worker = true;
  });
}

void run_on_new_thread(void (*work)(void*), void* argument) noexcept {
  std::thread started;
  without_throwing([&] { started = start_thread(work, argument); });
  if (!started.joinable()) return work(argument);
  started.join();
}

CUBIND_COLD static void join_workers() noexcept {
  if (in_turn != nullptr || is_in_callback()) return;
  without_throwing([] {
    auto& all = per_process<backlog>();
    const std::lock_guard one_at_a_time(all.joining);
    std::unique_lock lock(all.mutex);
    while (all.worker.joinable()) {
      std::thread worker = std::move(all.worker);
      lock.unlock();
      worker.join();
      lock.lock();
    }
    has_worker = false;
  });
}

}  // namespace cubind::detail

void cubind::finish_releases() noexcept {
  if (detail::has_worker) detail::join_workers();
}
