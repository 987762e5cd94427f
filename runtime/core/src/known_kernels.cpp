#include <cubind/detail/known_kernels.hpp>

#include "handle_map.hpp"
#include "process.hpp"

namespace cubind::detail {
namespace {

struct known_kernels : locked_map {};

}  // namespace

bool is_known_of_kernel(unsigned long long fact) {
  auto& known = per_process<known_kernels>();
  const std::lock_guard lock(known.mutex);
  return known.entries.find(fact) != known.entries.end();
}

void learn_of_kernel(unsigned long long fact) {
  auto& known = per_process<known_kernels>();
  const std::lock_guard lock(known.mutex);
  known.entries[fact] = nullptr;
}

void forget_kernels() noexcept {
  with_locked<known_kernels>([](known_kernels& known) { known.entries.clear(); });
}

}  // namespace cubind::detail
