#include "lives.hpp"

#include <algorithm>
#include <cubind/detail/hooks.hpp>
#include <mutex>
#include <vector>

#include "contexts.hpp"
#include "driver_calls.hpp"
#include "error_state.hpp"
#include "handle_map.hpp"
#include "open_captures.hpp"
#include "process.hpp"

namespace cubind::detail {
namespace {

/// A graph of the caller's that a capture is filling.
struct loan {
  word stream;
  word thread;  ///< Zero unless the stream is the thread's own.
  word graph;
};

struct known_lives {
  std::mutex mutex;
  handle_map lives;  ///< Each holds a count.
  std::size_t sweep_at = 64;
  std::vector<loan> loans;

  life* find(word handle) const {
    const auto found = lives.find(handle);
    return found != lives.end() ? static_cast<life*>(found->second) : nullptr;
  }

  // What C code ends is never reported, so those that nobody watches go from time to time.
  life* renew(word handle) {
    if (lives.size() >= sweep_at) {
      for (auto at = lives.begin(); at != lives.end();) {
        auto* const known = static_cast<life*>(at->second);
        const bool is_idle =
            known == nullptr || (known->holders == 1 && !known->is_lent && !known->is_shared);
        if (is_idle) let_go(known);
        at = is_idle ? lives.erase(at) : std::next(at);
      }
      sweep_at = 2 * lives.size() + 64;
    }
    void*& place = lives[handle];
    let_go(static_cast<life*>(std::exchange(place, new life)));
    return static_cast<life*>(place);
  }

  /// The graph of this stream's loan, or zero.
  word borrowed_by(word stream, bool ends) {
    const loan wanted = loan_of(stream, 0);
    const auto found = std::find_if(loans.begin(), loans.end(), [&](const loan& known) {
      return known.stream == wanted.stream && known.thread == wanted.thread;
    });
    if (found == loans.end()) return 0;
    const word graph = found->graph;
    if (ends) loans.erase(found);
    return graph;
  }

  // The legacy stream cannot capture, so null is the per-thread one.
  static loan loan_of(word stream, word graph) {
    if (stream > cuda::per_thread_stream) return {stream, 0, graph};
    return {cuda::per_thread_stream, this_thread(), graph};
  }
};

std::atomic<bool> has_had_loans{false};
std::atomic<unsigned> failed_captures{0};

// No handle lies that high.
word key_of_subject(word subject) { return ~subject; }

CUBIND_COLD word borrowed_by(word stream, bool ends) noexcept {
  word graph = 0;
  with_locked<known_lives>([&](known_lives& known) { graph = known.borrowed_by(stream, ends); });
  return graph;
}

CUBIND_COLD bool is_capturing(word stream) noexcept {
  int capture = 0;
  cuda::stream_is_capturing(pointer_from(stream != 0 ? stream : cuda::per_thread_stream), &capture);
  return capture != 0;
}

}  // namespace

life* own(word handle, long long count, bool& is_borrowed) noexcept {
  life* owned = nullptr;
  with_locked<known_lives>([&](known_lives& known) {
    life* found = known.find(handle);
    is_borrowed = found != nullptr && found->is_lent.exchange(false);
    if (is_borrowed) return;
    if (found == nullptr || found->holders == 1 || found->references == 0)
      found = known.renew(handle);
    found->references += count;
    ++found->holders;
    owned = found;
  });
  return owned;
}

void let_go(life* watched) noexcept {
  if (watched != nullptr && --watched->holders == 0) delete watched;
}

long long take_references(life& owned, long long count) noexcept {
  long long known = owned.references;
  while (!owned.references.compare_exchange_weak(known, known - (std::min)(known, count))) {
  }
  return (std::min)(known, count);
}

void add_references(word handle, long long count) noexcept {
  with_locked<known_lives>([&](known_lives& known) {
    if (life* found = known.find(handle)) take_references(*found, -count);
  });
}

void gives_up_range(word start, word size) noexcept {
  constexpr word page = 4096;  // No mapping is finer.
  with_locked<known_lives>([&](known_lives& known) {
    const auto give_up = [&](word address) {
      if (life* found = known.find(address)) take_references(*found, 1);
    };
    if (size / page < known.lives.size()) {
      for (word offset = 0; offset < size; offset += page) give_up(start + offset);
    } else {
      for (const auto& entry : known.lives) {
        if (entry.first - start < size) give_up(entry.first);
      }
    }
  });
}

life* share(word subject) noexcept {
  life* shared = nullptr;
  with_locked<known_lives>([&](known_lives& known) {
    shared = known.find(key_of_subject(subject));
    if (shared == nullptr) (shared = known.renew(key_of_subject(subject)))->is_shared = true;
    ++shared->holders;
  });
  return shared;
}

bool take_share(life& shared) noexcept {
  long long spare = shared.references;
  while (spare < 0 && !shared.references.compare_exchange_weak(spare, spare + 1)) {
  }
  return spare >= 0;
}

void gives_up_share_of(word subject) noexcept {
  with_locked<known_lives>([&](known_lives& known) {
    life* found = known.find(key_of_subject(subject));
    if (found != nullptr && found->references + found->holders > 1) --found->references;
  });
}

// While there is no capture, an allocation need not ask.
bool is_captured(word stream) noexcept {
  return open_captures_watch != nullptr && is_capturing(stream);
}

unsigned char capture_era() noexcept {
  return static_cast<unsigned char>(failed_captures % 255 + 1);
}

void leaves_thread(const void* handle) noexcept {
  with_locked<known_lives>([&](known_lives& known) {
    if (life* found = known.find(word(handle))) found->has_left_thread = true;
  });
}

void capture_began(void* stream, void* graph) noexcept {
  with_locked<known_lives>([&](known_lives& known) {
    known.borrowed_by(word(stream), true);  // C code may have ended an earlier one.
    if (graph == nullptr) return;
    known.loans.push_back(known_lives::loan_of(word(stream), word(graph)));
    has_had_loans = true;
  });
}

void capture_ended(void* stream, void* graph) noexcept {
  after_capture_ends(true);
  with_locked<known_lives>([&](known_lives& known) {
    if (known.borrowed_by(word(stream), true) != word(graph) || graph == nullptr) return;
    life* found = known.find(word(graph));
    (found != nullptr ? found : known.renew(word(graph)))->is_lent = true;
  });
}

failure capture_failed(failure cause, void* stream) noexcept {
  // Where there was no capture to end, the graph is as it was.
  const bool was_capturing = cause.state->code != cuda::illegal_state;
  if (was_capturing) ++failed_captures;
  if (was_capturing && borrowed_by(word(stream), false) != 0 && !is_capturing(word(stream))) {
    gives_up(borrowed_by(word(stream), true), 1);
  }
  if (open_captures_watch != nullptr) after_capture_ends(!is_capturing(word(stream)));
  return cause;
}

void abandon_capture(word stream) noexcept {
  before_capture_ends(stream);
  const word graph = has_had_loans ? borrowed_by(stream, true) : 0;
  if (graph != 0 && is_capturing(stream)) gives_up(graph, 1);
}

bool leave_to_capture(word graph) noexcept {
  bool is_lent = false;
  with_locked<known_lives>([&](known_lives& known) {
    const auto found = std::find_if(known.loans.begin(), known.loans.end(),
                                    [&](const loan& one) { return one.graph == graph; });
    is_lent = found != known.loans.end();
    if (is_lent) known.loans.erase(found);
  });
  return is_lent;
}

}  // namespace cubind::detail
