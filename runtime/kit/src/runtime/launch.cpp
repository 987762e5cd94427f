// Asks the runtime for a kernel's best block size.
#include <cubind/kit/detail/launch_checks.hpp>
#include <cubind/kit/runtime_launch.hpp>
#include <cubind/runtime/failure.hpp>

namespace cubind {
inline namespace CUBIND_TOOLKIT_NAMESPACE {
namespace runtime {

result<unsigned> try_occupancy_block_size(global_function entry,
                                          std::size_t dynamic_shared_memory) {
  int grid = 0;
  int block = 0;
  const cudaError_t status =
      cudaOccupancyMaxPotentialBlockSize(&grid, &block, entry.native(), dynamic_shared_memory);
  if (status != cudaSuccess) {
    // It is a template of the header's, so it has no raw function to name it.
    detail::symbol called = raw::occupancy_max_active_blocks_per_multiprocessor;
    called.name = "cudaOccupancyMaxPotentialBlockSize";
    return detail::fail(called, status);
  }
  if (block > 0) return static_cast<unsigned>(block);
  return detail::refuse("occupancy_block_size",
                        "no block of this kernel fits; ask for less dynamic shared memory, or "
                        "raise the kernel's limit on it");
}

result<launch_config> try_occupancy_launch_config(global_function entry, std::size_t threads,
                                                  std::size_t dynamic_shared_memory) {
  const auto block = try_occupancy_block_size(entry, dynamic_shared_memory);
  if (!block) return block.error();
  const unsigned grid = detail::blocks_for(threads, *block);
  if (grid == 0) return detail::refuse("occupancy_launch_config", "no grid has that many threads");
  launch_config config(grid, *block);
  config.dynamic_shared_memory(static_cast<unsigned>(dynamic_shared_memory));  // It fits a block.
  return config;
}

unsigned occupancy_block_size(global_function entry, std::size_t dynamic_shared_memory) {
  return try_occupancy_block_size(entry, dynamic_shared_memory).value();
}

launch_config occupancy_launch_config(global_function entry, std::size_t threads,
                                      std::size_t dynamic_shared_memory) {
  return try_occupancy_launch_config(entry, threads, dynamic_shared_memory).value();
}

}  // namespace runtime
}  // namespace CUBIND_TOOLKIT_NAMESPACE
}  // namespace cubind
