// Asks the driver about a kernel: its parameters, and its best block size.
#include <cubind/detail/report.hpp>
#include <cubind/kit/detail/launch_checks.hpp>
#include <cubind/kit/launch.hpp>

#include "call.hpp"

namespace cubind {
inline namespace CUBIND_TOOLKIT_NAMESPACE {
namespace driver {
namespace detail {

#if CUDA_VERSION >= 12040
namespace {

template <class Handle, class Describe, class Name>
result<void> compare(Handle entry, Describe& describe, Name& get_name,
                     span<const std::size_t> arguments) {
  // The driver answers "invalid value" to the index after the last.
  std::size_t offset = 0;
  std::size_t size = 0;
  std::size_t matched = 0;
  CUresult status = CUDA_SUCCESS;
  while ((status = describe(entry, matched, &offset, &size)) == CUDA_SUCCESS &&
         matched < arguments.size() && size == arguments[matched]) {
    ++matched;
  }
  if (status == CUDA_ERROR_INVALID_VALUE && matched == arguments.size()) return {};
  if (status != CUDA_SUCCESS && status != CUDA_ERROR_INVALID_VALUE) {
    return with_note(fail(describe, status),
                     "a checked launch needs the kernel's parameter information");
  }

  std::vector<std::size_t> parameters;
  while (describe(entry, parameters.size(), &offset, &size) == CUDA_SUCCESS) {
    parameters.push_back(size);
  }
  const char* name = nullptr;
  if (get_name(&name, entry) != CUDA_SUCCESS || name == nullptr) name = "the kernel";
  return refuse("checked_launch", argument_mismatch(parameters, arguments, name).c_str());
}

}  // namespace

result<void> check_arguments(any_kernel entry, span<const std::size_t> sizes) {
  if (entry.native == nullptr) return refuse("checked_launch", "the kernel is null");
  if (entry.is_library_kernel) {
    return compare(reinterpret_cast<CUkernel>(entry.native), raw::kernel_get_param_info,
                   raw::kernel_get_name, sizes);
  }
  return compare(entry.native, raw::func_get_param_info, raw::func_get_name, sizes);
}
#else
result<void> check_arguments(any_kernel /*entry*/, span<const std::size_t> /*sizes*/) {
  return refuse("checked_launch",
                "the headers of this build are older than CUDA 12.4, and cannot ask for a "
                "kernel's parameter information; build with newer ones, or use launch");
}
#endif

}  // namespace detail

result<unsigned> try_occupancy_block_size(detail::any_kernel entry,
                                          std::size_t dynamic_shared_memory) {
  CUfunction loaded = entry.native;
#if CUDA_VERSION >= 12000
  if (entry.is_library_kernel) {
    const auto found = detail::checked_call(raw::kernel_get_function, &loaded,
                                            reinterpret_cast<CUkernel>(entry.native));
    if (!found) return found.error();
  }
#endif
  int grid = 0;
  int block = 0;
  const auto asked = detail::checked_call(raw::occupancy_max_potential_block_size, &grid, &block,
                                          loaded, nullptr, dynamic_shared_memory, 0);
  if (!asked) return asked.error();
  if (block > 0) return static_cast<unsigned>(block);
  return detail::refuse("occupancy_block_size",
                        "no block of this kernel fits; ask for less dynamic shared memory, or "
                        "raise the kernel's max_dynamic_shared_size_bytes");
}

result<launch_config> try_occupancy_launch_config(detail::any_kernel entry, std::size_t threads,
                                                  std::size_t dynamic_shared_memory) {
  const auto block = try_occupancy_block_size(entry, dynamic_shared_memory);
  if (!block) return block.error();
  const unsigned grid = detail::blocks_for(threads, *block);
  if (grid == 0) return detail::refuse("occupancy_launch_config", "no grid has that many threads");
  launch_config config(grid, *block);
  config.dynamic_shared_memory(static_cast<unsigned>(dynamic_shared_memory));  // It fits a block.
  return config;
}

unsigned occupancy_block_size(detail::any_kernel entry, std::size_t dynamic_shared_memory) {
  return try_occupancy_block_size(entry, dynamic_shared_memory).value();
}

launch_config occupancy_launch_config(detail::any_kernel entry, std::size_t threads,
                                      std::size_t dynamic_shared_memory) {
  return try_occupancy_launch_config(entry, threads, dynamic_shared_memory).value();
}

}  // namespace driver
}  // namespace CUBIND_TOOLKIT_NAMESPACE
}  // namespace cubind
