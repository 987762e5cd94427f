#include "support/activity.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <mutex>
#include <string_view>
#include <utility>

namespace cubind {
namespace {

thread_local const std::string* last_words = nullptr;

// No output is being written during an activity, so there is nothing to undo.
[[noreturn]] void end_with(std::string_view message) {
  [[maybe_unused]] const auto written = ::write(STDERR_FILENO, message.data(), message.size());
  ::_exit(2);
}

void on_crash(int /*signal*/) {
  if (last_words != nullptr) end_with(*last_words);
  end_with("error: cubind crashed; please report this command and its input\n");
}

long peak_kibibytes() {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

// Counts naps, not the clock, which runs on while a process is suspended.
std::string exceeded_limit(const std::stop_token& finished) {
  constexpr int naps_a_second = 20;
  const long at_start = peak_kibibytes();
  std::mutex mutex;
  std::condition_variable_any alarm;
  std::unique_lock lock(mutex);
  for (int naps = 0; naps < max_watched_seconds * naps_a_second; ++naps) {
    alarm.wait_for(lock, finished, std::chrono::milliseconds(1000 / naps_a_second),
                   [] { return false; });
    if (finished.stop_requested()) return {};
    if (peak_kibibytes() - at_start > max_watched_gibibytes << 20) {
      return std::to_string(max_watched_gibibytes) + " GiB of memory";
    }
  }
  return std::to_string(max_watched_seconds) + " seconds";
}

}  // namespace

void report_crashes() {
  struct sigaction action {};
  action.sa_handler = on_crash;
  action.sa_flags = SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) {
    ::sigaction(signal, &action, nullptr);
  }
}

Activity::Activity(const std::string& input, const std::string& advice)
    : last_words_("error: " + input + ": cubind crashed on this file; " + advice + "\n"),
      outer_(std::exchange(last_words, &last_words_)) {
  stack_t stack{};
  ::sigaltstack(nullptr, &stack);
  if ((stack.ss_flags & SS_DISABLE) == 0) return;
  constexpr std::size_t size = 65536;
  stack_ = std::make_unique_for_overwrite<char[]>(size);
  stack = {.ss_sp = stack_.get(), .ss_flags = 0, .ss_size = size};
  ::sigaltstack(&stack, nullptr);
}

Activity::~Activity() {
  last_words = outer_;
  const stack_t none{.ss_sp = nullptr, .ss_flags = SS_DISABLE, .ss_size = 0};
  if (stack_) ::sigaltstack(&none, nullptr);
}

WatchedActivity::WatchedActivity(const std::string& input, const std::string& advice)
    : activity_(input, advice), watcher_([input, advice](const std::stop_token& finished) {
        const std::string limit = exceeded_limit(finished);
        if (limit.empty()) return;
        end_with("error: " + input + ": needs more than the limit of " + limit + "; " + advice +
                 "\n");
      }) {}

}  // namespace cubind
