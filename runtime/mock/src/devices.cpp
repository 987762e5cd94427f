// The model of devices, and what a test can set of them.
#include "state.hpp"

#include <cstdio>

namespace cubind_mock {
namespace {

struct Default {
  CUdevice_attribute attribute;
  int value;
};

// As an H200 reports them.
constexpr Default default_attributes[] = {
    {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1024},
    {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 1024},
    {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 1024},
    {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 64},
    {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 2147483647},
    {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 65535},
    {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 65535},
    {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, 49152},
    {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 232448},
    {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 233472},
    {CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK, 1024},
    {CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY, 65536},
    {CU_DEVICE_ATTRIBUTE_WARP_SIZE, 32},
    {CU_DEVICE_ATTRIBUTE_MAX_PITCH, 2147483647},
    {CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK, 65536},
    {CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR, 65536},
    {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 2048},
    {CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR, 32},
    {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 132},
    {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 9},
    {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0},
    {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 1980000},
    {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 3201000},
    {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 6016},
    {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 62914560},
    {CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT, 512},
    {CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT, 32},
    {CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT, 3},
    {CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, CU_COMPUTEMODE_DEFAULT},
    {CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT, 0},
    {CU_DEVICE_ATTRIBUTE_INTEGRATED, 0},
    {CU_DEVICE_ATTRIBUTE_TCC_DRIVER, 0},
    {CU_DEVICE_ATTRIBUTE_MULTI_GPU_BOARD, 0},
    {CU_DEVICE_ATTRIBUTE_ECC_ENABLED, 1},
    {CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY, 1},
    {CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS, 1},
    {CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING, 1},
    {CU_DEVICE_ATTRIBUTE_STREAM_PRIORITIES_SUPPORTED, 1},
    {CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY, 1},
    {CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, 1},
    {CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, 0},
    {CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED, 1},
    {CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM, 1},
    {CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, 1},
    {CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH, 1},
    {CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, 1},
    {CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 1},
    {CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, 0},
    {CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID, 0},
};

CUresult give_text(char* out, int room, const std::string& text) {
  CUBIND_REQUIRE(out != nullptr && room > 0, INVALID_VALUE);
  std::snprintf(out, static_cast<std::size_t>(room), "%s", text.c_str());
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuDeviceGetCount, init, int* count) { return give(count, state().devices.size()); }

CUBIND_MODEL(cuDeviceGet, init, CUdevice* device, int ordinal) {
  CUBIND_REQUIRE(find_device(ordinal), INVALID_DEVICE);
  return give(device, ordinal);
}

CUBIND_MODEL(cuDeviceGetName, init, char* name, int room, CUdevice device) {
  CUBIND_REQUIRE(find_device(device), INVALID_DEVICE);
  return give_text(name, room, find_device(device)->name);
}

CUBIND_MODEL(cuDeviceTotalMem, init, std::size_t* bytes, CUdevice device) {
  CUBIND_REQUIRE(find_device(device), INVALID_DEVICE);
  return give(bytes, find_device(device)->memory);
}

CUBIND_MODEL(cuDeviceGetUuid, init, CUuuid* uuid, CUdevice device) {
  CUBIND_REQUIRE(find_device(device), INVALID_DEVICE);
  CUuuid made{"cubind mock"};
  std::memcpy(made.bytes + 12, &device, sizeof device);
  return give(uuid, made);
}

#if CUDA_VERSION < 13000
CUBIND_MODEL(cuDeviceGetUuid_v2, init, CUuuid* uuid, CUdevice device) {
  return model_cuDeviceGetUuid(uuid, device);
}
#endif

CUBIND_MODEL(cuDeviceGetAttribute, init, int* value, CUdevice_attribute attribute,
             CUdevice device) {
  CUBIND_REQUIRE(find_device(device), INVALID_DEVICE);
  const Attributes& known = find_device(device)->attributes;
  if (known.count(attribute) != 0) return give(value, known.at(attribute));
  CUBIND_REQUIRE(attribute > 0 && attribute < CU_DEVICE_ATTRIBUTE_MAX, INVALID_VALUE);
  return unmodelled("attribute " + std::to_string(attribute),
                    "give it a value with cubind::mock::set_device_attribute");
}

Device& device_to_set(int ordinal) {
  if (find_device(ordinal) == nullptr) {
    mock::detail::misuse("there is no device " + std::to_string(ordinal) +
                         "; call set_device_count first");
  }
  return *find_device(ordinal);
}

}  // namespace

Device default_device(int ordinal) {
  Device device{"cubind mock device", std::size_t{16} << 30U, {}};
  for (const auto& [attribute, value] : default_attributes) device.attributes[attribute] = value;
  device.attributes[CU_DEVICE_ATTRIBUTE_PCI_BUS_ID] = ordinal + 1;
  return device;
}

Device* find_device(CUdevice ordinal) {
  const auto index = static_cast<std::size_t>(ordinal);
  return index < state().devices.size() ? &state().devices[index] : nullptr;
}

std::int64_t device_attribute(int device, CUdevice_attribute attribute) {
  return find_device(device)->attributes.at(attribute);
}

}  // namespace cubind_mock

void cubind::mock::set_device_count(int count) {
  const cubind_mock::Lock lock;
  auto& devices = cubind_mock::state().devices;
  const int before = static_cast<int>(devices.size());
  if (count < 0 || count > 1024) detail::misuse("the count of devices must be from 0 to 1024");
  if (count < before && cubind_mock::state().is_initialised) {
    detail::misuse("devices cannot be taken away after cuInit; call reset first");
  }
  for (int next = before; next < count; ++next)
    devices.push_back(cubind_mock::default_device(next));
  devices.resize(static_cast<std::size_t>(count));
}

void cubind::mock::set_device_name(int device, const std::string& name) {
  const cubind_mock::Lock lock;
  cubind_mock::device_to_set(device).name = name;
}

void cubind::mock::set_device_memory(int device, std::size_t bytes) {
  const cubind_mock::Lock lock;
  cubind_mock::device_to_set(device).memory = bytes;
}

void cubind::mock::set_device_attribute(int device, CUdevice_attribute attribute, int value) {
  const cubind_mock::Lock lock;
  cubind_mock::device_to_set(device).attributes[attribute] = value;
}
