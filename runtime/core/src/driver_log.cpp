// A line is "[hh:mm:ss.mmm][thread][CUDA][E] text", and the driver ends those of each failed call
// with "Returning 1 (NAME) from cuFunction". The runtime writes single lines without that end.
//
// Marking the log before every call would cost too much. So a line counts only if this thread
// wrote it, no earlier failure has taken it, and nothing but the same failure has come after it.
#include "driver_log.hpp"

#include <atomic>
#include <chrono>
#include <string_view>

#include "driver_calls.hpp"

namespace cubind::detail {
namespace {

// Time zones differ by whole quarters of an hour.
constexpr long long quarter_hour_ms = 15LL * 60 * 1000;
constexpr long long same_call_ms = 20;
constexpr std::size_t longest_reason = 600;

struct log_line {
  std::string_view text;
  long long time = 0;
};

bool is_close(long long earlier, long long later) {
  return (later - earlier + quarter_hour_ms) % quarter_hour_ms <= same_call_ms;
}

// Where this thread's unread lines begin.
thread_local unsigned log_place = 0;
thread_local bool has_log_place = false;

std::atomic<bool> is_log_read{false};

std::string unread_log() {
  is_log_read = true;
  std::string log(cuda::log_capacity, '\0');
  std::size_t size = log.size();
  if (cuda::logs_dump(has_log_place ? &log_place : nullptr, log.data(), &size, 0) != cuda::success)
    return {};
  pass_over_log();
  log.resize(std::char_traits<char>::length(log.c_str()));
  return log;
}

/// Takes this thread's last line off the log. Its text is empty if there is none.
log_line take_last_line(std::string_view& log) {
  const std::string mark = "][" + std::to_string(system_thread()) + "][";
  const auto at = log.rfind(mark);
  if (at == std::string_view::npos) return {};
  const auto start = log.rfind('\n', at) + 1;
  const std::string_view whole = log.substr(start, log.find('\n', at) - start);
  log = log.substr(0, start);
  const auto number = [&](std::size_t first, std::size_t digits) {
    long long value = 0;
    for (const char digit : whole.substr(first, digits)) value = value * 10 + (digit - '0');
    return value;
  };
  const auto text = whole.find("] ");
  if (text == std::string_view::npos) return {};
  const std::size_t stamp = at - start;
  if (stamp < sizeof "mm:ss.mmm") return {whole.substr(text + 2)};
  const long long seconds = number(stamp - 9, 2) * 60 + number(stamp - 6, 2);
  return {whole.substr(text + 2), (seconds * 1000 + number(stamp - 3, 3)) % quarter_hour_ms};
}

bool starts_with(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

bool ends_a_call(const log_line& line) { return starts_with(line.text, "Returning "); }

// The log may add a version or a stream mode to the name, or leave it off.
bool is_same_function(std::string_view logged, std::string_view name) {
  return logged.substr(0, logged.find('_')) == name.substr(0, name.find('_'));
}

long long milliseconds_now() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(now).count() % quarter_hour_ms;
}

}  // namespace

bool has_read_log() noexcept { return is_log_read; }

void pass_over_log() noexcept {
  has_log_place = cuda::logs_current(&log_place, 0) == cuda::success;
}

std::string logged_reason(log_match match, const symbol& called, int code) {
  if (match == log_match::none) return {};
  const long long now = milliseconds_now();
  const std::string whole = unread_log();
  std::string_view log = whole;
  const log_line last = take_last_line(log);
  if (match == log_match::by_status) {
    if (!is_close(last.time, now) && !is_close(now, last.time)) return {};
    if (!ends_a_call(last)) return std::string(last.text.substr(0, longest_reason));
  } else if (!is_same_function(last.text.substr(last.text.rfind(' ') + 1), called.name)) {
    return {};
  }
  if (!starts_with(last.text, "Returning " + std::to_string(code) + ' ')) return {};

  std::string reason;
  for (log_line line = take_last_line(log);
       !line.text.empty() && !ends_a_call(line) && is_close(line.time, last.time);
       line = take_last_line(log)) {
    if (starts_with(reason, line.text)) continue;  // The driver writes some twice.
    reason.insert(0, reason.empty() ? "" : "; ").insert(0, line.text);
  }
  return reason.substr(0, longest_reason);
}

}  // namespace cubind::detail
