// What the parts of an owner's release share.
#pragma once

#include <cstring>
#include <cubind/detail/release_rule.hpp>
#include <vector>

namespace cubind::detail {

/// CUDA runs on little-endian machines only.
inline word word_at(const void* claimed, std::size_t offset, std::size_t size) noexcept {
  word value = 0;
  const char* start = static_cast<const char*>(claimed) + offset;
  if (size >= sizeof value) {
    std::memcpy(&value, start, sizeof value);
  } else if (size != 0) {
    std::memcpy(&value, start, size);
  }
  return value;
}

struct waiting_release {
  waiting_release(const release_rule& its_rule, const void* claim, const origin& made)
      : rule(&its_rule),
        claimed(static_cast<const char*>(claim), static_cast<const char*>(claim) + its_rule.size),
        from(made) {}

  const release_rule* rule;
  std::vector<char> claimed;
  origin from;
};

/// Whether this is the thread of `put_off`, and this claim has its turn.
CUBIND_HIDDEN CUBIND_COLD bool was_put_off(const void* claimed) noexcept;

/// Releases on a thread of cubind's own, soon. It uses the origin up.
CUBIND_HIDDEN CUBIND_COLD void put_off(const release_rule& rule, const void* claimed,
                                       const origin& from) noexcept;

/// Runs `work(argument)` on a new thread, which has no context and no last error, and waits. If no
/// thread can start, it runs on this one.
CUBIND_HIDDEN CUBIND_COLD void run_on_new_thread(void (*work)(void*), void* argument) noexcept;

CUBIND_HIDDEN CUBIND_COLD void report_failed_release(failure cause) noexcept;

CUBIND_HIDDEN CUBIND_COLD void drop_jit_log(word handle) noexcept;

}  // namespace cubind::detail
