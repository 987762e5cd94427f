// driver::launch: a kernel, a configuration and typed arguments. A launch allocates nothing.
#pragma once

#include <cubind/driver/owners.hpp>
#include <cubind/kit/detail/kernel_argument.hpp>
#include <cubind/kit/launch_config.hpp>

namespace cubind {
inline namespace CUBIND_TOOLKIT_NAMESPACE {
namespace driver {
namespace detail {

/// A parameter that takes a function or a library kernel.
struct any_kernel {
  any_kernel(driver::function entry) noexcept : native(entry.native()) {}
  any_kernel(CUfunction entry) noexcept : native(entry) {}
#if CUDA_VERSION >= 12000
  any_kernel(driver::kernel entry) noexcept : any_kernel(entry.native()) {}
  any_kernel(CUkernel entry) noexcept
      : native(reinterpret_cast<CUfunction>(entry)), is_library_kernel(true) {}
#endif

  CUfunction native;
  bool is_library_kernel = false;
};

result<void> check_arguments(any_kernel entry, span<const std::size_t> sizes);

inline namespace CUBIND_STREAM_MODE {

template <bool Checked, class... Values>
result<void> launch_values(any_kernel entry, const launch_config& config, const Values&... values) {
  if constexpr (Checked) {
    const std::size_t sizes[] = {sizeof(Values)..., 0};
    if (auto fits = check_arguments(entry, {sizes, sizeof...(Values)}); !fits) return fits;
  }
  void* addresses[] = {detail::argument_address(values)..., nullptr};
  return launch_with(config, entry.native, entry.is_library_kernel, addresses);
}

}  // namespace CUBIND_STREAM_MODE
}  // namespace detail

inline namespace CUBIND_STREAM_MODE {

/// An array, an owner or a `device_ptr` arrives as its device address, and anything else as its
/// bytes. Nothing is converted: the compiler does not know the kernel's parameters.
template <class... Arguments>
result<void> try_launch(detail::any_kernel entry, const launch_config& config,
                        const Arguments&... arguments) {
  return detail::launch_values<false>(entry, config, detail::unwrap_argument(arguments)...);
}

template <class... Arguments>
void launch(detail::any_kernel entry, const launch_config& config, const Arguments&... arguments) {
  driver::try_launch(entry, config, arguments...).value();
}

/// First compares the count and sizes of the arguments with the kernel's parameters. That needs
/// CUDA 12.4, in headers and driver; without it, the launch is refused and not left unchecked.
template <class... Arguments>
result<void> try_checked_launch(detail::any_kernel entry, const launch_config& config,
                                const Arguments&... arguments) {
  return detail::launch_values<true>(entry, config, detail::unwrap_argument(arguments)...);
}

template <class... Arguments>
void checked_launch(detail::any_kernel entry, const launch_config& config,
                    const Arguments&... arguments) {
  driver::try_checked_launch(entry, config, arguments...).value();
}

}  // namespace CUBIND_STREAM_MODE

/// The block size that gives the kernel its highest occupancy, in the current context.
unsigned occupancy_block_size(detail::any_kernel entry, std::size_t dynamic_shared_memory = 0);
result<unsigned> try_occupancy_block_size(detail::any_kernel entry,
                                          std::size_t dynamic_shared_memory = 0);

/// Blocks of that size, enough for `threads` and at least one. The kernel must check its index.
launch_config occupancy_launch_config(detail::any_kernel entry, std::size_t threads,
                                      std::size_t dynamic_shared_memory = 0);
result<launch_config> try_occupancy_launch_config(detail::any_kernel entry, std::size_t threads,
                                                  std::size_t dynamic_shared_memory = 0);

}  // namespace driver
}  // namespace CUBIND_TOOLKIT_NAMESPACE
}  // namespace cubind
