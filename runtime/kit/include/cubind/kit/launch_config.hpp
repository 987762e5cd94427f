// driver::launch_config: the shape, stream and attributes of a launch.
#pragma once

#include <cstddef>
#include <cubind/dimensions.hpp>
#include <cubind/driver/failure.hpp>
#include <cubind/driver/handles.hpp>
#include <cubind/driver/raw.hpp>
#include <cubind/result.hpp>

namespace cubind {
inline namespace CUBIND_TOOLKIT_NAMESPACE {
namespace driver {

class launch_config {
 public:
  launch_config(dimensions grid, dimensions block) noexcept : grid_(grid), block_(block) {}

  launch_config& stream(driver::stream on) noexcept { return stream_ = on.native(), *this; }
  launch_config& dynamic_shared_memory(std::size_t bytes) noexcept {
    return shared_bytes_ = bytes, *this;
  }

  CUlaunchConfig native() const noexcept {
    return {
        grid_.x, grid_.y, grid_.z, block_.x, block_.y, block_.z, detail::saturated(shared_bytes_),
        stream_, nullptr, 0};
  }

 private:
  dimensions grid_;
  dimensions block_;
  std::size_t shared_bytes_ = 0;
  CUstream stream_ = nullptr;
};

namespace detail {
inline namespace CUBIND_STREAM_MODE {

inline result<void> launch_with(const launch_config& config, CUfunction function,
                                bool /*is_library_kernel*/, void** arguments) {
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
