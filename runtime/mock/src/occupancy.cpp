// The model of occupancy: how many blocks and clusters of a kernel fit on the device at once.
#include "code.hpp"

namespace cubind_mock {
namespace {

std::int64_t rounded(std::int64_t size, std::int64_t unit) {
  return (size + unit - 1) / unit * unit;
}

/// A copy of all that decides it, so that the program's callback can be asked without the lock.
class Occupancy {
 public:
  explicit Occupancy(const Function& function) {
    const auto of_device = [&](CUdevice_attribute id) {
      return device_attribute(function.device, id);
    };
    const auto of_kernel = [&](CUfunction_attribute id) {
      return function_attribute(function, id);
    };
    const bool is_green = check_context() == CUDA_SUCCESS && innermost_context().primary != 0;
    multiprocessors = is_green ? innermost_context().multiprocessors
                               : of_device(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    most_threads = of_kernel(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    most_dynamic = of_kernel(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
    most_blocks_ = of_device(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR);
    warps_ = std::min(of_device(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR) / 32,
                      warps_with(of_kernel(CU_FUNC_ATTRIBUTE_NUM_REGS), function.device));
    fixed_shared_ = of_kernel(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) +
                    of_device(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK);
    shared_unit_ = capability_of(function.device) >= 80 ? 128 : 256;
    all_shared_ = of_device(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);

    std::int64_t percent = of_kernel(CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT);
    std::int64_t cache = of_kernel(cache_preference);
    if (cache == CU_FUNC_CACHE_PREFER_NONE)
      cache = find<Context>(context_of(function))->cache_config;
    if (percent < 0)
      percent = cache == CU_FUNC_CACHE_PREFER_L1      ? 0
                : cache == CU_FUNC_CACHE_PREFER_EQUAL ? 50
                                                      : 100;
    preferred_shared_ = all_shared_ * percent / 100;
  }

  /// On one multiprocessor.
  std::int64_t blocks(std::int64_t threads, std::size_t dynamic) const {
    if (threads > 1024 || dynamic > static_cast<std::size_t>(all_shared_)) return 0;
    const std::int64_t each =
        rounded(fixed_shared_ + static_cast<std::int64_t>(dynamic), shared_unit_);
    const std::int64_t by_shared =
        each == 0 ? most_blocks_ : carved_out(std::max(each, preferred_shared_)) / each;
    return std::min({most_blocks_, warps_ / (rounded(threads, 32) / 32), by_shared});
  }

  /// The same, but none if the function does not allow that much shared memory.
  std::int64_t allowed_blocks(std::int64_t threads, std::size_t dynamic) const {
    return dynamic <= static_cast<std::size_t>(most_dynamic) ? blocks(threads, dynamic) : 0;
  }

  std::int64_t multiprocessors, most_threads, most_dynamic;

 private:
  // Shared memory is split off the L1 cache in a few sizes. These are those of 8.0 and later.
  std::int64_t carved_out(std::int64_t wanted) const {
    for (const std::int64_t kib : {8, 16, 32, 64, 100, 132, 164, 196}) {
      if (wanted <= kib * 1024) return std::min(kib * 1024, all_shared_);
    }
    return all_shared_;
  }

  std::int64_t most_blocks_, warps_, fixed_shared_, shared_unit_, all_shared_, preferred_shared_;
};

CUresult occupant(CUfunction handle, const Function*& function, unsigned flags = 0) {
  function = function_for(handle, current_context());
  CUBIND_REQUIRE(function != nullptr, INVALID_HANDLE);
  CUBIND_REQUIRE(flags <= CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE, INVALID_VALUE);
  return CUDA_SUCCESS;
}

unsigned largest_cluster(const Function& function,
                         const std::vector<CUlaunchAttribute>& attributes) {
  const unsigned mode = word_of(attributes, cluster_mode_attribute);
  const bool is_allowed =
      function_attribute(function, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED) != 0;
  return mode == allows_more || (mode == 0 && is_allowed) ? 16 : 8;
}

CUBIND_MODEL(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, context, int* out,
             CUfunction handle, int threads, std::size_t shared, unsigned flags) {
  const Function* function = nullptr;
  CUBIND_PASS_ON(occupant(handle, function, flags));
  CUBIND_REQUIRE(threads > 0, INVALID_VALUE);
  return give(out, Occupancy(*function).allowed_blocks(threads, shared));
}

CUBIND_MODEL(cuOccupancyMaxActiveBlocksPerMultiprocessor, context, int* out, CUfunction function,
             int threads, std::size_t shared) {
  return model_cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(out, function, threads, shared,
                                                                    0);
}

// Of the sizes that keep the most threads busy, it gives the largest.
CUBIND_MODEL(cuOccupancyMaxPotentialBlockSizeWithFlags, context, int* grid, int* block,
             CUfunction handle, CUoccupancyB2DSize shared_for, std::size_t shared, int limit,
             unsigned flags) {
  const Function* function = nullptr;
  CUBIND_PASS_ON(occupant(handle, function, flags));
  CUBIND_REQUIRE(grid != nullptr && block != nullptr && limit >= 0, INVALID_VALUE);
  const Occupancy occupancy(*function);
  const auto most =
      static_cast<int>(std::min<std::int64_t>(limit != 0 ? limit : 1024, occupancy.most_threads));
  call_afterwards(Step::Of::test, [=] {
    std::int64_t best = *block = 0;
    for (int threads = most; threads > 0; threads = (threads - 1) / 32 * 32) {
      const std::int64_t blocks =
          occupancy.allowed_blocks(threads, shared_for != nullptr ? shared_for(threads) : shared);
      if (blocks * threads <= best * *block) continue;
      best = blocks;
      *block = threads;
    }
    give(grid, best * occupancy.multiprocessors);
  });
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuOccupancyMaxPotentialBlockSize, context, int* grid, int* block, CUfunction function,
             CUoccupancyB2DSize shared_for, std::size_t shared, int limit) {
  return model_cuOccupancyMaxPotentialBlockSizeWithFlags(grid, block, function, shared_for, shared,
                                                         limit, 0);
}

CUBIND_MODEL(cuOccupancyAvailableDynamicSMemPerBlock, context, std::size_t* out, CUfunction handle,
             int blocks, int threads) {
  const Function* function = nullptr;
  CUBIND_PASS_ON(occupant(handle, function));
  const Occupancy occupancy(*function);
  CUBIND_REQUIRE(blocks > 0 && threads > 0 && occupancy.blocks(threads, 0) >= blocks,
                 INVALID_VALUE);
  auto shared = static_cast<std::size_t>(occupancy.most_dynamic);
  while (occupancy.blocks(threads, shared) < blocks) --shared;
  return give(out, shared);
}

/// The blocks that fit on the whole device.
CUresult cluster_occupant(CUfunction handle, const CUlaunchConfig* config,
                          const Function*& function, std::int64_t& blocks) {
  CUBIND_PASS_ON(occupant(handle, function));
  CUBIND_REQUIRE(config != nullptr && (config->numAttrs == 0 || config->attrs != nullptr),
                 INVALID_VALUE);
  const std::int64_t threads = volume({config->blockDimX, config->blockDimY, config->blockDimZ});
  CUBIND_REQUIRE(threads > 0, INVALID_VALUE);
  const Occupancy occupancy(*function);
  blocks = occupancy.allowed_blocks(threads, config->sharedMemBytes) * occupancy.multiprocessors;
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuOccupancyMaxPotentialClusterSize, context, int* out, CUfunction handle,
             const CUlaunchConfig* config) {
  const Function* function = nullptr;
  std::int64_t blocks = 0;
  CUBIND_PASS_ON(cluster_occupant(handle, config, function, blocks));
  const unsigned most =
      largest_cluster(*function, {config->attrs, config->attrs + config->numAttrs});
  return give(out, std::min<std::int64_t>(most, blocks));  // Even if the kernel fixes its size.
}

// A real device fits fewer, since a cluster must lie within one group of multiprocessors.
CUBIND_MODEL(cuOccupancyMaxActiveClusters, context, int* out, CUfunction handle,
             const CUlaunchConfig* config) {
  const Function* function = nullptr;
  std::int64_t blocks = 0;
  mock::extent size{};
  CUBIND_PASS_ON(cluster_occupant(handle, config, function, blocks));
  CUBIND_PASS_ON(cluster_of(*function, {config->attrs, config->attrs + config->numAttrs}, size));
  CUBIND_REQUIRE(size.x != 0, INVALID_CLUSTER_SIZE);
  return give(out, blocks / volume(size));
}

}  // namespace

// Each quarter of a multiprocessor has its own registers, and hands out 256 at a time.
std::int64_t warps_with(std::int64_t registers, int device) {
  return device_attribute(device, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR) / 4 /
         rounded(std::max<std::int64_t>(registers, 1) * 32, 256) * 4;
}

std::int64_t resident_blocks(const Function& function, std::int64_t threads, std::size_t shared) {
  const Occupancy occupancy(function);
  return occupancy.blocks(threads, shared) * occupancy.multiprocessors;
}

CUresult cluster_of(const Function& function, const std::vector<CUlaunchAttribute>& attributes,
                    mock::extent& size) {
  const auto value = [&](CUfunction_attribute attribute) {
    return static_cast<unsigned>(function_attribute(function, attribute));
  };
  const mock::extent required{value(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH),
                              value(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT),
                              value(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH)};
  size = required;
  for (const CUlaunchAttribute& attribute : attributes) {
    if (attribute.id != CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION) continue;
    size = {attribute.value.clusterDim.x, attribute.value.clusterDim.y,
            attribute.value.clusterDim.z};
  }
  if ((size.x | size.y | size.z) == 0) return size = required, CUDA_SUCCESS;
  CUBIND_REQUIRE(size.x != 0 && size.y != 0 && size.z != 0, INVALID_CLUSTER_SIZE);
  CUBIND_REQUIRE(
      (size.x | size.y | size.z) < 32 && volume(size) <= largest_cluster(function, attributes),
      INVALID_CLUSTER_SIZE);
  CUBIND_REQUIRE(required.x == 0 || std::memcmp(&size, &required, sizeof size) == 0,
                 INVALID_CLUSTER_SIZE);
  return CUDA_SUCCESS;
}

}  // namespace cubind_mock
