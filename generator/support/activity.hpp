// Ends the run with a message where input crashes a library, or keeps it busy without end.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <thread>

namespace cubind {

/// From here on a crash is an error with exit code 2, which names its thread's activity.
void report_crashes();

/// What this thread is reading, while the object lives.
class Activity {
 public:
  /// `advice` says what in the input to look for.
  Activity(const std::string& input, const std::string& advice);
  ~Activity();
  Activity(const Activity&) = delete;
  Activity& operator=(const Activity&) = delete;

 private:
  std::string last_words_;
  const std::string* outer_;
  std::unique_ptr<char[]> stack_;  ///< For the handler, since the thread's own may be full.
};

inline constexpr int max_watched_seconds = 60;
inline constexpr long max_watched_gibibytes = 1;

/// An activity that cannot be interrupted. Beyond those limits, the process ends with exit code 2.
class WatchedActivity {
 public:
  WatchedActivity(const std::string& input, const std::string& advice);

 private:
  Activity activity_;
  std::jthread watcher_;
};

}  // namespace cubind
