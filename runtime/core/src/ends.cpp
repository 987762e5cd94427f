#include "ends.hpp"

#include <cubind/detail/hooks.hpp>

#include "contexts.hpp"
#include "handle_map.hpp"
#include "process.hpp"

namespace cubind::detail {
namespace {

struct known_ends {
  std::mutex mutex;
  handle_map last_end;  ///< The count at that time. Handles are reused, so they stay few.
  handle_map needed;
  handle_map needed_since;
};

std::atomic<word> ends_so_far{0};

// Handles share these bits, so more ends are noted than are wanted. Most take no lock.
std::atomic<word> watched{0};
word bit_of(word handle) { return word{1} << (handle * 0x9e3779b97f4a7c15U >> 58U); }

CUBIND_COLD word entry_of(const handle_map& entries, word handle) {
  const auto found = entries.find(handle);
  return found != entries.end() ? word(found->second) : 0;
}

CUBIND_COLD void count_end_of(word handle) noexcept {
  with_locked<known_ends>([&](known_ends& known) {
    const word count = ends_so_far.load(std::memory_order_relaxed) + 1;
    known.last_end[handle] = pointer_from(count);
    ends_so_far.store(count, std::memory_order_release);
  });
}

CUBIND_COLD bool has_ended_since(word handle, word mark) noexcept {
  bool has_ended = true;
  with_locked<known_ends>(
      [&](known_ends& known) { has_ended = entry_of(known.last_end, handle) > mark; });
  return has_ended;
}

}  // namespace

word watch_end_of(word handle) noexcept {
  if (CUBIND_UNLIKELY((watched & bit_of(handle)) == 0)) watched |= bit_of(handle);
  return ends_so_far;
}

void note_end_of(word handle) noexcept {
  if (CUBIND_UNLIKELY(watched & bit_of(handle))) count_end_of(handle);
}

bool may_have_ended(word stream, const origin& from) noexcept {
  if (!is_of_this_copy(*from.context)) return true;
  return ends_so_far != from.mark && has_ended_since(stream, from.mark);
}

void needs(const void* thing, const void* other) noexcept {
  with_locked<known_ends>([&](known_ends& known) {
    known.needed_since[word(thing)] = pointer_from(watch_end_of(word(other)));
    known.needed[word(thing)] = pointer_from(word(other));
  });
}

bool lacks_what_it_needs(word handle) noexcept {
  bool lacks = false;
  with_locked<known_ends>([&](known_ends& known) {
    for (int step = 0; step < 2 && !lacks; ++step) {
      const word since = entry_of(known.needed_since, handle);
      handle = entry_of(known.needed, handle);
      lacks = entry_of(known.last_end, handle) > since;
    }
  });
  return lacks;
}

void forget_need_of(word handle) noexcept {
  with_locked<known_ends>([&](known_ends& known) {
    const auto found = known.needed.find(handle);
    if (found != known.needed.end()) found->second = nullptr;
  });
}

}  // namespace cubind::detail
