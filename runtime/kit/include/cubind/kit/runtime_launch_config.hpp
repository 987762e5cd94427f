// runtime::launch_config: the shape, stream and attributes of a launch.
#pragma once

#include <cstddef>
#include <cubind/dimensions.hpp>
#include <cubind/result.hpp>
#include <cubind/runtime/failure.hpp>
#include <cubind/runtime/handles.hpp>
#include <cubind/runtime/raw.hpp>

namespace cubind {
inline namespace CUBIND_TOOLKIT_NAMESPACE {
namespace runtime {

class launch_config {
 public:
  launch_config(dimensions grid, dimensions block) noexcept : grid_(grid), block_(block) {}

  launch_config& stream(runtime::stream on) noexcept { return stream_ = on.native(), *this; }
  launch_config& dynamic_shared_memory(std::size_t bytes) noexcept {
    return shared_bytes_ = bytes, *this;
  }

  cudaLaunchConfig_t native() const noexcept {
    return {{grid_.x, grid_.y, grid_.z},
            {block_.x, block_.y, block_.z},
            shared_bytes_,
            stream_,
            nullptr,
            0};
  }

 private:
  dimensions grid_;
  dimensions block_;
  std::size_t shared_bytes_ = 0;
  cudaStream_t stream_ = nullptr;
};

namespace detail {
inline namespace CUBIND_STREAM_MODE {

inline result<void> launch_with(const launch_config& config, const void* function,
                                void** arguments) {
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
