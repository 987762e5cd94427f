// The launch route's fallback on the kernel's own attributes.
#include <cubind/kit/detail/launch_fallback.hpp>
#include <cubind/kit/launch_config.hpp>

namespace cubind {
inline namespace CUBIND_TOOLKIT_NAMESPACE {
namespace driver::detail {
namespace {

bool move_to_kernel([[maybe_unused]] const CUlaunchAttribute& given,
                    [[maybe_unused]] kernel_settings& settings) {
#if CUDA_VERSION >= 12050
  if (given.id == CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT) {
    settings.put(carveout_setting, static_cast<int>(given.value.sharedMemCarveout));
    return true;
  }
#endif
#if CUDA_VERSION >= 13020
  if (given.id == CU_LAUNCH_ATTRIBUTE_PORTABLE_CLUSTER_SIZE_MODE) {
    const auto mode = given.value.portableClusterSizeMode;
    if (mode == CU_LAUNCH_PORTABLE_CLUSTER_MODE_ALLOW_NON_PORTABLE)
      settings.put(non_portable_setting, 1);
    if (mode == CU_LAUNCH_PORTABLE_CLUSTER_MODE_REQUIRE_PORTABLE)
      settings.put(non_portable_setting, 0);
    return mode == CU_LAUNCH_PORTABLE_CLUSTER_MODE_DEFAULT || settings.has(non_portable_setting);
  }
#endif
  return false;
}

// Reading is far cheaper than setting, and all but the first launch find the value in place.
template <class Property>
result<void> ensure(driver::function kernel, const Property& tag,
                    typename Property::value_type value) {
  const auto now = kernel.try_get(tag);
  return now && *now == value ? result<void>() : kernel.try_set(tag, value);
}

result<void> apply(driver::function kernel, const kernel_settings& settings) {
  if (settings.has(carveout_setting)) {
    auto done = ensure(kernel, function_property::preferred_shared_memory_carveout,
                       settings.values[carveout_setting]);
    if (!done) return done;
  }
  if (!settings.has(non_portable_setting)) return {};
  return ensure(kernel, function_property::non_portable_cluster_size_allowed,
                settings.values[non_portable_setting] != 0);
}

// A library kernel runs as its function in the stream's context. That function's attributes
// override those of the kernel, so they are the ones to set.
result<CUfunction> function_on([[maybe_unused]] CUstream on, CUfunction kernel) {
#if CUDA_VERSION >= 12000
  CUcontext owner = nullptr;
  if (const CUresult code = raw::stream_get_ctx(on, &owner)) return fail(raw::stream_get_ctx, code);
  if (const CUresult code = raw::ctx_push_current(owner)) return fail(raw::ctx_push_current, code);
  const CUresult code = raw::kernel_get_function(&kernel, reinterpret_cast<CUkernel>(kernel));
  raw::ctx_pop_current(&owner);
  if (code != CUDA_SUCCESS) return fail(raw::kernel_get_function, code);
#endif
  return kernel;
}

}  // namespace

int known_driver_version = 0;

result<void> launch_with_fallback(const launch_config& config, CUfunction function,
                                  bool is_library_kernel, void** arguments,
                                  const decltype(raw::launch_kernel_ex)& launch) {
  const int version =
      remembered_version(known_driver_version, driver_version, raw::driver_get_version);
  const fitted_launch<launch_config> fitted(config, version, move_to_kernel);
  if (!fitted.refusal.empty()) return refuse("cuLaunchKernelEx", fitted.refusal.c_str());
  if (fitted.on_kernel.given != 0) {
    const auto target = is_library_kernel ? function_on(fitted.native.hStream, function) : function;
    if (!target) return target.error();
    if (auto applied = apply(*target, fitted.on_kernel); !applied) return applied;
  }
  if (const CUresult code = launch(&fitted.native, function, arguments, nullptr))
    return fail(launch, code);
  return {};
}

}  // namespace driver::detail
}  // namespace CUBIND_TOOLKIT_NAMESPACE
}  // namespace cubind
