// Kernels by their address on the host: launches, attributes and occupancy.
#include "registry.hpp"

namespace cubind_mock::runtime {
namespace {

/// Gives `call` the function of the current context.
template <class Call>
Status with_function(const void* func, Call call) {
  CUfunction function = nullptr;
  CUBIND_RUNTIME_PASS_ON(function_at(func, function));
  return call(function);
}

// The two APIs lay out a launch attribute alike.
CUlaunchConfig drivers_config(const cudaLaunchConfig_t& config) {
  static_assert(sizeof(cudaLaunchAttribute) == sizeof(CUlaunchAttribute));
  const auto shared = static_cast<unsigned>(std::min<std::size_t>(config.dynamicSmemBytes, ~0U));
  return {config.gridDim.x,
          config.gridDim.y,
          config.gridDim.z,
          config.blockDim.x,
          config.blockDim.y,
          config.blockDim.z,
          shared,
          config.stream,
          reinterpret_cast<CUlaunchAttribute*>(config.attrs),
          config.numAttrs};
}

CUBIND_RUNTIME_MODEL(cudaLaunchKernelExC, context, const cudaLaunchConfig_t* config,
                     const void* func, void** arguments) {
  CUBIND_RUNTIME_REQUIRE(config != nullptr, InvalidValue);
  const CUlaunchConfig launch = drivers_config(*config);
  return with_function(func, [&](CUfunction function) -> Status {
    // The driver is asked in any case, since a refusal spoils a capture and is logged.
    const CUresult status = cuLaunchKernelEx(&launch, function, arguments, nullptr);
    // From CUDA 13 on, the runtime passes the driver's status on.
    if (CUDART_VERSION < 13000 && status == CUDA_ERROR_INVALID_VALUE)
      CUBIND_RUNTIME_PASS_ON(check_configuration(config->gridDim, config->blockDim));
    return status;
  });
}

CUBIND_RUNTIME_MODEL(cudaLaunchKernel, context, const void* func, dim3 grid, dim3 block,
                     void** arguments, std::size_t shared, cudaStream_t stream) {
  const cudaLaunchConfig_t config{grid, block, shared, stream, nullptr, 0};
  return model_cudaLaunchKernelExC(&config, func, arguments);
}

CUBIND_RUNTIME_MODEL(cudaLaunchCooperativeKernel, context, const void* func, dim3 grid, dim3 block,
                     void** arguments, std::size_t shared, cudaStream_t stream) {
  cudaLaunchAttribute cooperative{};
  cooperative.id = cudaLaunchAttributeCooperative;
  cooperative.val.cooperative = 1;
  const cudaLaunchConfig_t config{grid, block, shared, stream, &cooperative, 1};
  return model_cudaLaunchKernelExC(&config, func, arguments);
}

CUBIND_RUNTIME_MODEL(cudaFuncGetAttributes, context, cudaFuncAttributes* out, const void* func) {
  CUBIND_RUNTIME_REQUIRE(out != nullptr, InvalidValue);
  CUfunction function = nullptr;
  CUBIND_RUNTIME_PASS_ON(function_at(func, function));
  *out = {};
  CUresult status = CUDA_SUCCESS;
  const auto read = [&](auto& member, CUfunction_attribute attribute) {
    int value = 0;
    if (status == CUDA_SUCCESS) status = cuFuncGetAttribute(&value, attribute, function);
    give(&member, value);
  };
  read(out->sharedSizeBytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  read(out->constSizeBytes, CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES);
  read(out->localSizeBytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
  read(out->maxThreadsPerBlock, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  read(out->numRegs, CU_FUNC_ATTRIBUTE_NUM_REGS);
  read(out->ptxVersion, CU_FUNC_ATTRIBUTE_PTX_VERSION);
  read(out->binaryVersion, CU_FUNC_ATTRIBUTE_BINARY_VERSION);
  read(out->cacheModeCA, CU_FUNC_ATTRIBUTE_CACHE_MODE_CA);
  read(out->maxDynamicSharedSizeBytes, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
  read(out->preferredShmemCarveout, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT);
  read(out->clusterDimMustBeSet, CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET);
  read(out->requiredClusterWidth, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH);
  read(out->requiredClusterHeight, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT);
  read(out->requiredClusterDepth, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH);
  read(out->clusterSchedulingPolicyPreference,
       CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE);
  read(out->nonPortableClusterSizeAllowed, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED);
  return status;
}

/// The two APIs number these alike, and later ones differently.
Status check_shared_attribute(cudaFuncAttribute attribute) {
  if (attribute <= cudaFuncAttributeClusterSchedulingPolicyPreference) return cudaSuccess;
  CUBIND_RUNTIME_REQUIRE(attribute < cudaFuncAttributeMax, InvalidValue);
  return unmodelled("setting attribute " + std::to_string(attribute));
}

CUBIND_RUNTIME_MODEL(cudaFuncSetAttribute, context, const void* func, cudaFuncAttribute attribute,
                     int value) {
  CUBIND_RUNTIME_PASS_ON(check_shared_attribute(attribute));
  return with_function(func, [&](CUfunction function) {
    return cuFuncSetAttribute(function, static_cast<CUfunction_attribute>(attribute), value);
  });
}

/// Before CUDA 13, the next two take only a kernel's address on the host.
Status check_configurable(const void* func) {
  const Lock lock;
  CUBIND_RUNTIME_REQUIRE(CUDART_VERSION >= 13000 || !find(Kind::kernel, handle_of(func)),
                         InvalidDeviceFunction);
  return cudaSuccess;
}

CUBIND_RUNTIME_MODEL(cudaFuncSetCacheConfig, context, const void* func, cudaFuncCache config) {
  CUBIND_RUNTIME_PASS_ON(check_configurable(func));
  return with_function(func, [&](CUfunction function) {
    return cuFuncSetCacheConfig(function, static_cast<CUfunc_cache>(config));
  });
}

CUBIND_RUNTIME_MODEL(cudaFuncSetSharedMemConfig, context, const void* func,
                     cudaSharedMemConfig config) {
  CUBIND_RUNTIME_PASS_ON(check_configurable(func));
  CUfunction function = nullptr;
  CUBIND_RUNTIME_PASS_ON(function_at(func, function));
  CUBIND_BEGIN_QUIET
  return cuFuncSetSharedMemConfig(function, static_cast<CUsharedconfig>(config));
  CUBIND_END_QUIET
}

CUBIND_RUNTIME_MODEL(cudaGetFuncBySymbol, context, cudaFunction_t* out, const void* func) {
  return with_function(func, [&](CUfunction function) { return give(out, function); });
}

#if CUDART_VERSION >= 12010
CUBIND_RUNTIME_MODEL(cudaGetKernel, init, cudaKernel_t* out, const void* func) {
  CUBIND_RUNTIME_REQUIRE(out != nullptr, InvalidValue);
  return kernel_at(func, *out);
}
#endif

#if CUDART_VERSION >= 12030
CUBIND_RUNTIME_MODEL(cudaFuncGetName, context, const char** out, const void* func) {
  return with_function(func, [&](CUfunction function) { return cuFuncGetName(out, function); });
}
#endif

#if CUDART_VERSION >= 12040
CUBIND_RUNTIME_MODEL(cudaFuncGetParamInfo, context, const void* func, std::size_t index,
                     std::size_t* offset, std::size_t* size) {
  return with_function(
      func, [&](CUfunction function) { return cuFuncGetParamInfo(function, index, offset, size); });
}
#endif

#if CUDART_VERSION >= 12080
CUBIND_RUNTIME_MODEL(cudaKernelSetAttributeForDevice, init, cudaKernel_t kernel,
                     cudaFuncAttribute attribute, int value, int device) {
  CUBIND_RUNTIME_PASS_ON(check_shared_attribute(attribute));
  return cuKernelSetAttribute(static_cast<CUfunction_attribute>(attribute), value, kernel, device);
}
#endif

#if CUDART_VERSION >= 13020
CUBIND_RUNTIME_MODEL(cudaFuncGetParamCount, context, const void* func, std::size_t* count) {
  return with_function(func,
                       [&](CUfunction function) { return cuFuncGetParamCount(function, count); });
}
#endif

CUBIND_RUNTIME_MODEL(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, context, int* out,
                     const void* func, int threads, std::size_t shared, unsigned flags) {
  return with_function(func, [&](CUfunction function) {
    return cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(out, function, threads, shared,
                                                                flags);
  });
}

CUBIND_RUNTIME_MODEL(cudaOccupancyMaxActiveBlocksPerMultiprocessor, context, int* out,
                     const void* func, int threads, std::size_t shared) {
  return model_cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(out, func, threads, shared,
                                                                      0);
}

CUBIND_RUNTIME_MODEL(cudaOccupancyAvailableDynamicSMemPerBlock, context, std::size_t* out,
                     const void* func, int blocks, int threads) {
  return with_function(func, [&](CUfunction function) {
    return cuOccupancyAvailableDynamicSMemPerBlock(out, function, blocks, threads);
  });
}

template <class Ask>
Status ask_of_clusters(Ask ask, int* out, const void* func, const cudaLaunchConfig_t* config) {
  CUBIND_RUNTIME_REQUIRE(config != nullptr, InvalidValue);
  const CUlaunchConfig launch = drivers_config(*config);
  return with_function(func, [&](CUfunction function) { return ask(out, function, &launch); });
}

CUBIND_RUNTIME_MODEL(cudaOccupancyMaxPotentialClusterSize, context, int* out, const void* func,
                     const cudaLaunchConfig_t* config) {
  return ask_of_clusters(cuOccupancyMaxPotentialClusterSize, out, func, config);
}

CUBIND_RUNTIME_MODEL(cudaOccupancyMaxActiveClusters, context, int* out, const void* func,
                     const cudaLaunchConfig_t* config) {
  return ask_of_clusters(cuOccupancyMaxActiveClusters, out, func, config);
}

}  // namespace

Status check_configuration(dim3 grid, dim3 block) {
  const int device = current_device();
  const Lock lock;
  int limit = CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK;  // Those of blocks and grids follow it.
  const std::int64_t sizes[] = {
      std::int64_t{block.x & 0xffffU} * (block.y & 0xffffU) * (block.z & 0xffffU),
      block.x,
      block.y,
      block.z,
      grid.x,
      grid.y,
      grid.z};
  for (const std::int64_t size : sizes) {
    const std::int64_t most = device_attribute(device, static_cast<CUdevice_attribute>(limit++));
    CUBIND_RUNTIME_REQUIRE(size != 0 && size <= most, InvalidConfiguration);
  }
  return cudaSuccess;
}

}  // namespace cubind_mock::runtime
