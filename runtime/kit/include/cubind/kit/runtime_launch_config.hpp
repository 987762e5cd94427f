// runtime::launch_config: the shape, stream and attributes of a launch.
#pragma once

#include <cubind/kit/detail/basic_launch_config.hpp>
#include <cubind/runtime/failure.hpp>
#include <cubind/runtime/properties.hpp>

namespace cubind {
inline namespace CUBIND_TOOLKIT_NAMESPACE {
namespace runtime {

/// Has a chainable method for every launch attribute, and carries only those that were called.
class launch_config
    : public detail::basic_launch_config<launch_config,
                                         detail::launch_config_methods<launch_config>,
                                         runtime::stream, cudaLaunchAttribute> {
 public:
  using basic_launch_config::basic_launch_config;

  /// Before CUDA 12.5, in headers or driver, this is set on the kernel and outlasts the launch.
  launch_config& preferred_shared_memory_carveout(int percent) noexcept {
#if CUDART_VERSION >= 12050
    return launch_config_methods::preferred_shared_memory_carveout(static_cast<unsigned>(percent));
#else
    return set_on_kernel(detail::carveout_setting, percent);
#endif
  }

  /// Before CUDA 13.2, in headers or driver, this is set on the kernel and outlasts the launch.
  launch_config& non_portable_cluster_size_allowed(bool allowed) noexcept {
#if CUDART_VERSION >= 13020
    using mode = launch_attribute_portable_cluster_mode;
    return portable_cluster_size_mode(allowed ? mode::allow_non_portable : mode::require_portable);
#else
    return set_on_kernel(detail::non_portable_setting, allowed ? 1 : 0);
#endif
  }

  /// Points into this object. It lacks what has to be set on the kernel.
  cudaLaunchConfig_t native() const noexcept {
    return {{grid_.x, grid_.y, grid_.z},
            {block_.x, block_.y, block_.z},
            shared_bytes_,
            stream_,
            attributes(),
            count_};
  }

 private:
  friend basic_launch_config;
  static void* value_in(cudaLaunchAttribute& attribute) noexcept { return &attribute.val; }
};

namespace detail {

/// Zero until a launch has needed it.
CUBIND_HIDDEN extern int known_driver_version;

/// `launch` is the raw function of the caller's default stream mode.
result<void> launch_with_fallback(const launch_config& config, const void* function,
                                  void** arguments,
                                  const decltype(raw::launch_kernel_ex_c)& launch);

inline namespace CUBIND_STREAM_MODE {

inline result<void> launch_with(const launch_config& config, const void* function,
                                void** arguments) {
  if (CUBIND_UNLIKELY(launch_internals::driver_needed(config) >
                      load_acquire(known_driver_version))) {
    return launch_with_fallback(config, function, arguments, raw::launch_kernel_ex_c);
  }
  const cudaLaunchConfig_t native = config.native();
  const cudaError_t status = raw::launch_kernel_ex_c(&native, function, arguments);
  if (CUBIND_UNLIKELY(status != cudaSuccess)) return fail(raw::launch_kernel_ex_c, status);
  return {};
}

}  // namespace CUBIND_STREAM_MODE
}  // namespace detail
}  // namespace runtime
}  // namespace CUBIND_TOOLKIT_NAMESPACE
}  // namespace cubind
