// driver::launch_config: the shape, stream and attributes of a launch.
#pragma once

#include <cubind/driver/failure.hpp>
#include <cubind/driver/properties.hpp>
#include <cubind/kit/detail/basic_launch_config.hpp>

namespace cubind {
inline namespace CUBIND_TOOLKIT_NAMESPACE {
namespace driver {

/// Has a chainable method for every launch attribute, and carries only those that were called.
class launch_config
    : public detail::basic_launch_config<launch_config,
                                         detail::launch_config_methods<launch_config>,
                                         driver::stream, CUlaunchAttribute> {
 public:
  using basic_launch_config::basic_launch_config;

  /// Before CUDA 12.5, in headers or driver, this is set on the kernel and outlasts the launch.
  launch_config& preferred_shared_memory_carveout(int percent) noexcept {
#if CUDA_VERSION >= 12050
    return launch_config_methods::preferred_shared_memory_carveout(static_cast<unsigned>(percent));
#else
    return set_on_kernel(detail::carveout_setting, percent);
#endif
  }

  /// Before CUDA 13.2, in headers or driver, this is set on the kernel and outlasts the launch.
  launch_config& non_portable_cluster_size_allowed(bool allowed) noexcept {
#if CUDA_VERSION >= 13020
    using mode = launch_attribute_portable_cluster_mode;
    return portable_cluster_size_mode(allowed ? mode::allow_non_portable : mode::require_portable);
#else
    return set_on_kernel(detail::non_portable_setting, allowed ? 1 : 0);
#endif
  }

  /// Points into this object. It lacks what has to be set on the kernel.
  CUlaunchConfig native() const noexcept {
    return {grid_.x,
            grid_.y,
            grid_.z,
            block_.x,
            block_.y,
            block_.z,
            detail::saturated(shared_bytes_),
            stream_,
            attributes(),
            count_};
  }

 private:
  friend basic_launch_config;
  static void* value_in(CUlaunchAttribute& attribute) noexcept { return &attribute.value; }
};

namespace detail {

/// Zero until a launch has needed it.
CUBIND_HIDDEN extern int known_driver_version;

/// `launch` is the raw function of the caller's default stream mode.
result<void> launch_with_fallback(const launch_config& config, CUfunction function,
                                  bool is_library_kernel, void** arguments,
                                  const decltype(raw::launch_kernel_ex)& launch);

inline namespace CUBIND_STREAM_MODE {

inline result<void> launch_with(const launch_config& config, CUfunction function,
                                bool is_library_kernel, void** arguments) {
  if (CUBIND_UNLIKELY(launch_internals::driver_needed(config) >
                      load_acquire(known_driver_version))) {
    return launch_with_fallback(config, function, is_library_kernel, arguments,
                                raw::launch_kernel_ex);
  }
  const CUlaunchConfig native = config.native();
  const CUresult status = raw::launch_kernel_ex(&native, function, arguments, nullptr);
  if (CUBIND_UNLIKELY(status != CUDA_SUCCESS)) return fail(raw::launch_kernel_ex, status);
  return {};
}

}  // namespace CUBIND_STREAM_MODE
}  // namespace detail
}  // namespace driver
}  // namespace CUBIND_TOOLKIT_NAMESPACE
}  // namespace cubind
