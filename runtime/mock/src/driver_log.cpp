// The model of the driver's log of errors, and of the callbacks that hear of them.
#include <chrono>
#include <cstdio>
#include <ctime>
#include <sstream>
#include <thread>

#include "state.hpp"

namespace cubind_mock {

#if CUDA_VERSION < 12090
CUresult explain(CUresult status, const std::string& /*cause*/) { return status; }
#else
namespace {

constexpr std::size_t most_lines = 100;

/// It outlasts `mock::reset`, so that an iterator from before stays valid.
CUlogIterator lines_written = 0;

struct LogCallback : Object {
  static constexpr Kind kind = Kind::log_callback;
  CUlogsCallback function = nullptr;
  void* data = nullptr;
};

std::string line_prefix() {
  using std::chrono::milliseconds;
  const auto now = std::chrono::system_clock::now().time_since_epoch() / milliseconds(1);
  const std::time_t seconds = now / 1000;
  std::tm local{};
#ifdef _WIN32
  localtime_s(&local, &seconds);
#else
  localtime_r(&seconds, &local);
#endif
  char time[64];
  std::snprintf(time, sizeof time, "[%02d:%02d:%02d.%03d][", local.tm_hour, local.tm_min,
                local.tm_sec, static_cast<int>(now % 1000));
  std::ostringstream prefix;
  prefix.imbue(std::locale::classic());
  prefix << time << std::this_thread::get_id() << "][CUDA][E] ";
  return prefix.str();
}

CUBIND_MODEL(cuLogsCurrent, nothing, CUlogIterator* out, unsigned /*flags*/) {
  return give(out, lines_written);
}

CUBIND_MODEL(cuLogsDumpToMemory, nothing, CUlogIterator* from, char* buffer, std::size_t* size,
             unsigned /*flags*/) {
  CUBIND_REQUIRE(buffer && size && *size != 0, INVALID_VALUE);
  const std::size_t room = std::exchange(*size, 0) - 1;
  const auto& lines = state().driver_log;
  const std::size_t wanted = from != nullptr ? lines_written - *from : lines.size();
  CUBIND_REQUIRE(wanted <= INT32_MAX, INVALID_VALUE);  // It lies ahead of the log.
  std::size_t first = lines.size() - std::min(wanted, lines.size());
  const bool has_lost = lines.size() == most_lines && (from == nullptr || wanted > most_lines);
  std::string notice = has_lost ? "Older lines have been dropped from the log\n" : "";
  std::string text;
  for (std::size_t i = first; i < lines.size(); ++i) text += lines[i];
  if (notice.size() + text.size() > room) notice = "The buffer has no room for older lines\n";
  while (notice.size() + text.size() > room) {
    CUBIND_REQUIRE(first + 1 < lines.size(), INVALID_VALUE);
    text.erase(0, lines[first++].size());
  }
  text.insert(0, notice);
  std::memcpy(buffer, text.c_str(), text.size() + 1);
  give_if_wanted(from, lines_written);
  return give(size, text.size());
}

CUBIND_MODEL(cuLogsDumpToFile, nothing, CUlogIterator* from, const char* path, unsigned flags) {
  CUBIND_REQUIRE(path != nullptr, INVALID_VALUE);
  std::size_t size = 64;  // For the notice of lost lines.
  for (const std::string& line : state().driver_log) size += line.size();
  std::string text(size, '\0');
  CUlogIterator next = from != nullptr ? *from : 0;
  CUBIND_PASS_ON(model_cuLogsDumpToMemory(from ? &next : nullptr, text.data(), &size, flags));
  std::FILE* file = std::fopen(path, "w");
  const bool is_written = file != nullptr && std::fwrite(text.data(), 1, size, file) == size;
  if (file == nullptr || std::fclose(file) != 0 || !is_written) {
    return explain(CUDA_ERROR_INVALID_VALUE, std::string("The log cannot be written to ") + path);
  }
  return give_if_wanted(from, next);
}

CUBIND_MODEL(cuLogsRegisterCallback, nothing, CUlogsCallback function, void* data,
             CUlogsCallbackHandle* out) {
  CUBIND_REQUIRE(function != nullptr, INVALID_VALUE);
  // Without its handle, a program cannot release it.
  auto& callback = create<LogCallback>(out != nullptr ? "log callback" : nullptr);
  callback.function = function;
  callback.data = data;
  return give_if_wanted(out, callback.handle);
}

CUBIND_MODEL(cuLogsUnregisterCallback, nothing, CUlogsCallbackHandle callback) {
  return release(Kind::log_callback, handle_of(callback), CUDA_ERROR_INVALID_VALUE);
}

}  // namespace

CUresult explain(CUresult status, const std::string& cause) {
  if (!state().is_initialised || state().is_shut_down) return status;
  auto& lines = state().driver_log;
  if (lines.size() == most_lines) lines.pop_front();
  lines.push_back(line_prefix() + cause + '\n');
  lines_written += 1;
  for (const Object* object : all(Kind::log_callback)) {
    const auto& callback = static_cast<const LogCallback&>(*object);
    call_afterwards(Step::Of::test, [function = callback.function, data = callback.data, cause] {
      function(data, CU_LOG_LEVEL_ERROR, std::string(cause).data(), cause.size());
    });
  }
  return status;
}
#endif

}  // namespace cubind_mock
