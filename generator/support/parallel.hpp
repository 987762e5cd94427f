// Runs independent jobs on all cores.
#pragma once

#include <cstddef>
#include <functional>

namespace cubind {

/// Calls `job(0)` to `job(count - 1)`. If some throw, the one with the lowest index is rethrown, so
/// that a failed run says the same thing every time.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& job);

}  // namespace cubind
