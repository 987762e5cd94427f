// The model of launches: checked and logged, and never run.
#include "code.hpp"

namespace cubind_mock {
namespace {

bool fits(const mock::extent& size, int device, CUdevice_attribute limit_of_x) {
  int limit = limit_of_x;
  for (const unsigned length : {size.x, size.y, size.z}) {
    if (length == 0 || length > device_attribute(device, static_cast<CUdevice_attribute>(limit++)))
      return false;
  }
  return true;
}

std::int64_t volume(const mock::extent& size) { return std::int64_t{size.x} * size.y * size.z; }

CUresult check_cluster(const mock::launch& launch, const Function& function) {
  const auto value = [&](CUfunction_attribute attribute) {
    return static_cast<unsigned>(function_attribute(function, attribute));
  };
  const mock::extent required{value(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH),
                              value(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT),
                              value(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH)};
  mock::extent size = required;
  for (const CUlaunchAttribute& attribute : launch.attributes) {
    if (attribute.id != CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION) continue;
    size = {attribute.value.clusterDim.x, attribute.value.clusterDim.y,
            attribute.value.clusterDim.z};
  }
  if ((size.x | size.y | size.z) == 0) return CUDA_SUCCESS;
  const int most = value(CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED) != 0 ? 16 : 8;
  CUBIND_REQUIRE(size.x != 0 && size.y != 0 && size.z != 0, INVALID_CLUSTER_SIZE);
  CUBIND_REQUIRE((size.x | size.y | size.z) < 32 && volume(size) <= most, INVALID_CLUSTER_SIZE);
  CUBIND_REQUIRE(required.x == 0 || std::memcmp(&size, &required, sizeof size) == 0,
                 INVALID_CLUSTER_SIZE);
  CUBIND_REQUIRE(
      launch.grid.x % size.x == 0 && launch.grid.y % size.y == 0 && launch.grid.z % size.z == 0,
      INVALID_CLUSTER_SIZE);
  return CUDA_SUCCESS;
}

// The most that the device could hold; a kernel's registers and shared memory may allow fewer.
bool is_resident_at_once(const mock::launch& launch, int device) {
  const auto threads =
      static_cast<std::int64_t>(round_up(static_cast<std::size_t>(volume(launch.block)), 32));
  const std::int64_t blocks = std::min(
      device_attribute(device, CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR),
      device_attribute(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR) / threads);
  return volume(launch.grid) <=
         blocks * device_attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
}

CUresult check_launch(const mock::launch& launch, const Function& function) {
  CUBIND_REQUIRE(fits(launch.grid, function.device, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X),
                 INVALID_VALUE);
  CUBIND_REQUIRE(fits(launch.block, function.device, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
                 INVALID_VALUE);
  CUBIND_REQUIRE(
      volume(launch.block) <= function_attribute(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
      INVALID_VALUE);
  CUBIND_REQUIRE(launch.shared_bytes <=
                     function_attribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES),
                 INVALID_VALUE);
  for (const CUlaunchAttribute& attribute : launch.attributes) {
    if (attribute.id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE && attribute.value.cooperative != 0) {
      CUBIND_REQUIRE(is_resident_at_once(launch, function.device), COOPERATIVE_LAUNCH_TOO_LARGE);
    }
    // Up to the synchronisation domain they only steer a running kernel, except for an event.
    if (attribute.id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT || attribute.id > 10) {
      return unmodelled("launch attribute", attribute.id);
    }
  }
  return check_cluster(launch, function);
}

CUresult copy_arguments(mock::launch& launch, const Declaration& declared, void** each,
                        void** extra) {
  CUBIND_REQUIRE(each == nullptr || extra == nullptr, INVALID_VALUE);
  const char* buffer = nullptr;
  std::size_t size = 0;
  for (; extra != nullptr && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    CUBIND_REQUIRE(extra[1] != nullptr, INVALID_VALUE);
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) {
      buffer = static_cast<const char*>(extra[1]);
    } else {
      CUBIND_REQUIRE(extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE, INVALID_VALUE);
      size = *static_cast<const std::size_t*>(extra[1]);
    }
  }
  for (const mock::parameter& parameter : declared.parameters) {
    const bool is_in_buffer = buffer != nullptr && parameter.offset + parameter.size <= size;
    const void* value = each != nullptr ? *each++
                        : is_in_buffer  ? buffer + parameter.offset
                                        : nullptr;
    CUBIND_REQUIRE(value != nullptr, INVALID_VALUE);
    launch.arguments.push_back({"", {static_cast<const char*>(value), parameter.size}, "{...}"});
  }
  return CUDA_SUCCESS;
}

CUresult submit(CUfunction handle, mock::launch launch, void** arguments, void** extra) {
  Context* context = nullptr;
  CUBIND_PASS_ON(check_stream(launch.stream, &context));
  const Kernel* kernel = find<Kernel>(handle);
  const Function* function =
      kernel != nullptr ? &function_of(*kernel, *context) : find<Function>(handle);
  CUBIND_REQUIRE(function && find<Module>(function->parent)->parent == context->handle,
                 INVALID_HANDLE);
  const Declaration& declared = state().kernels.at(function->name);
  launch.kernel = function->name;
  CUBIND_PASS_ON(check_launch(launch, *function));
  CUBIND_PASS_ON(copy_arguments(launch, declared, arguments, extra));
  state().launches.push_back(launch);
  if (declared.stand_in) {
    state().afterwards = [stand_in = declared.stand_in, launch] { (*stand_in)(launch); };
  } else if (!state().skips_kernels) {
    return unmodelled("running the kernel '" + launch.kernel + "'",
                      "give it a stand-in with cubind::mock::on_launch, accept that it computes "
                      "nothing with cubind::mock::skip_kernels");
  }
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuLaunchKernel, init, CUfunction function, unsigned grid_x, unsigned grid_y,
             unsigned grid_z, unsigned x, unsigned y, unsigned z, unsigned shared, CUstream stream,
             void** arguments, void** extra) {
  return submit(function, {"", {grid_x, grid_y, grid_z}, {x, y, z}, shared, stream, {}, {}},
                arguments, extra);
}

CUBIND_MODEL(cuLaunchCooperativeKernel, init, CUfunction function, unsigned grid_x, unsigned grid_y,
             unsigned grid_z, unsigned x, unsigned y, unsigned z, unsigned shared, CUstream stream,
             void** arguments) {
  CUlaunchAttribute cooperative{};
  cooperative.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
  cooperative.value.cooperative = 1;
  return submit(function,
                {"", {grid_x, grid_y, grid_z}, {x, y, z}, shared, stream, {cooperative}, {}},
                arguments, nullptr);
}

CUBIND_MODEL(cuLaunchKernelEx, init, const CUlaunchConfig* config, CUfunction function,
             void** arguments, void** extra) {
  CUBIND_REQUIRE(config != nullptr && (config->numAttrs == 0 || config->attrs != nullptr),
                 INVALID_VALUE);
  return submit(function,
                {"",
                 {config->gridDimX, config->gridDimY, config->gridDimZ},
                 {config->blockDimX, config->blockDimY, config->blockDimZ},
                 config->sharedMemBytes,
                 config->hStream,
                 {config->attrs, config->attrs + config->numAttrs},
                 {}},
                arguments, extra);
}

}  // namespace
}  // namespace cubind_mock

void cubind::mock::skip_kernels(bool skip) {
  const cubind_mock::Lock lock;
  cubind_mock::state().skips_kernels = skip;
}
