// The launch route's fallback on the kernel's own attributes.
#include <cubind/detail/report.hpp>
#include <cubind/kit/detail/launch_fallback.hpp>
#include <cubind/kit/runtime_launch_config.hpp>

namespace cubind {
inline namespace CUBIND_TOOLKIT_NAMESPACE {
namespace runtime::detail {
namespace {

bool move_to_kernel([[maybe_unused]] const cudaLaunchAttribute& given,
                    [[maybe_unused]] kernel_settings& settings) {
#if CUDART_VERSION >= 12050
  if (given.id == cudaLaunchAttributePreferredSharedMemoryCarveout) {
    settings.put(carveout_setting, static_cast<int>(given.val.sharedMemCarveout));
    return true;
  }
#endif
#if CUDART_VERSION >= 13020
  if (given.id == cudaLaunchAttributePortableClusterSizeMode) {
    const auto mode = given.val.portableClusterSizeMode;
    if (mode == cudaLaunchPortableClusterModeAllowNonPortable)
      settings.put(non_portable_setting, 1);
    if (mode == cudaLaunchPortableClusterModeRequirePortable) settings.put(non_portable_setting, 0);
    return mode == cudaLaunchPortableClusterModeDefault || settings.has(non_portable_setting);
  }
#endif
  return false;
}

result<void> apply(const void* kernel, const kernel_settings& settings) {
  for (const auto& [setting, attribute] :
       {std::pair(carveout_setting, cudaFuncAttributePreferredSharedMemoryCarveout),
        std::pair(non_portable_setting, cudaFuncAttributeNonPortableClusterSizeAllowed)}) {
    if (!settings.has(setting)) continue;
    const cudaError_t code = raw::func_set_attribute(kernel, attribute, settings.values[setting]);
    if (code != cudaSuccess) {
      return with_note(fail(raw::func_set_attribute, code),
                       std::string("the launch had to set ") + native_name(from_native(attribute)) +
                           " on the kernel");
    }
  }
  return {};
}

}  // namespace

int known_driver_version = 0;

result<void> launch_with_fallback(const launch_config& config, const void* function,
                                  void** arguments,
                                  const decltype(raw::launch_kernel_ex_c)& launch) {
  const int version =
      remembered_version(known_driver_version, driver_version, raw::driver_get_version);
  const fitted_launch<launch_config> fitted(config, version, move_to_kernel);
  if (!fitted.refusal.empty()) return refuse("cudaLaunchKernelExC", fitted.refusal.c_str());
  if (auto applied = apply(function, fitted.on_kernel); !applied) return applied;
  if (const cudaError_t code = launch(&fitted.native, function, arguments))
    return fail(launch, code);
  return {};
}

}  // namespace runtime::detail
}  // namespace CUBIND_TOOLKIT_NAMESPACE
}  // namespace cubind
