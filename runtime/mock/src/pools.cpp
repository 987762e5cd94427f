// The model of memory pools and of allocation in a stream's order.
#include "memory.hpp"

namespace cubind_mock {
namespace {

struct Pool : Object {
  static constexpr Kind kind = Kind::pool;
};

Pool& new_pool(const char* label, int device) {
  auto& pool = create<Pool>(label);
  pool.device = device;
  pool.attributes = {{CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES, 1},
                     {CU_MEMPOOL_ATTR_REUSE_ALLOW_OPPORTUNISTIC, 1},
                     {CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES, 1}};
  return pool;
}

Handle default_pool(CUdevice ordinal) {
  Handle& pool = find_device(ordinal)->default_pool;
  if (pool == 0) pool = new_pool(nullptr, ordinal).handle;
  return pool;
}

Handle current_pool(CUdevice ordinal) {
  const Handle chosen = find_device(ordinal)->current_pool;
  return find<Pool>(chosen) != nullptr ? chosen : default_pool(ordinal);
}

// The mock's pools keep nothing back: they reserve what is in use.
void count_use(Pool& pool) {
  std::int64_t used = 0;
  for (const Object* memory : all(Kind::memory)) {
    if (static_cast<const Memory*>(memory)->pool == pool.handle)
      used += static_cast<std::int64_t>(memory->size);
  }
  Attributes& values = pool.attributes;
  values[CU_MEMPOOL_ATTR_USED_MEM_CURRENT] = values[CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT] = used;
  for (const int high : {CU_MEMPOOL_ATTR_USED_MEM_HIGH, CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH}) {
    values[high] = std::max(values[high], used);
  }
}

CUresult check_pool_attribute(CUmemoryPool pool, CUmemPool_attribute attribute, const void* value) {
  CUBIND_REQUIRE(find<Pool>(pool) && value != nullptr && attribute > 0, INVALID_VALUE);
  return attribute <= CU_MEMPOOL_ATTR_USED_MEM_HIGH ? CUDA_SUCCESS
                                                    : unmodelled("attribute", attribute);
}

CUBIND_MODEL(cuDeviceGetDefaultMemPool, init, CUmemoryPool* out, CUdevice device) {
  CUBIND_REQUIRE(find_device(device), INVALID_DEVICE);
  return give(out, default_pool(device));
}

CUBIND_MODEL(cuDeviceGetMemPool, init, CUmemoryPool* out, CUdevice device) {
  CUBIND_REQUIRE(find_device(device), INVALID_VALUE);
  return give(out, current_pool(device));
}

CUBIND_MODEL(cuDeviceSetMemPool, init, CUdevice device, CUmemoryPool pool) {
  CUBIND_REQUIRE(find<Pool>(pool) && find<Pool>(pool)->device == device, INVALID_VALUE);
  return give(&find_device(device)->current_pool, handle_of(pool));
}

CUBIND_MODEL(cuMemPoolCreate, init, CUmemoryPool* out, const CUmemPoolProps* properties) {
  CUBIND_REQUIRE(out != nullptr && properties != nullptr, INVALID_VALUE);
  CUBIND_REQUIRE(properties->allocType != CU_MEM_ALLOCATION_TYPE_INVALID, INVALID_VALUE);
  CUmemPoolProps plain{};
  plain.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
  plain.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  plain.location.id = properties->location.id;
  if (std::memcmp(&plain, properties, sizeof plain) != 0) {
    return unmodelled("a pool with properties other than pinned memory on a device");
  }
  CUBIND_REQUIRE(find_device(plain.location.id), INVALID_VALUE);
  return give(out, new_pool("memory pool", plain.location.id).handle);
}

CUBIND_MODEL(cuMemPoolDestroy, init, CUmemoryPool handle) {
  const Pool* pool = find<Pool>(handle);
  if (pool == nullptr) return not_alive(Kind::pool, handle_of(handle), CUDA_ERROR_INVALID_VALUE);
  CUBIND_REQUIRE(pool->handle != default_pool(pool->device), INVALID_VALUE);
  destroy(Kind::pool, pool->handle);
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuMemPoolTrimTo, init, CUmemoryPool pool, std::size_t) {
  return find<Pool>(pool) != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUBIND_MODEL(cuMemPoolGetAttribute, init, CUmemoryPool pool, CUmemPool_attribute attribute,
             void* value) {
  CUBIND_PASS_ON(check_pool_attribute(pool, attribute, value));
  count_use(*find<Pool>(pool));
  const std::int64_t held = find<Pool>(pool)->attributes[attribute];
  return attribute < CU_MEMPOOL_ATTR_RELEASE_THRESHOLD ? give_as<int>(value, held)
                                                       : give_as<cuuint64_t>(value, held);
}

CUBIND_MODEL(cuMemPoolSetAttribute, init, CUmemoryPool pool, CUmemPool_attribute attribute,
             void* value) {
  CUBIND_PASS_ON(check_pool_attribute(pool, attribute, value));
  CUBIND_REQUIRE(attribute != CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT &&
                     attribute != CU_MEMPOOL_ATTR_USED_MEM_CURRENT,
                 INVALID_VALUE);
  const bool is_switch = attribute < CU_MEMPOOL_ATTR_RELEASE_THRESHOLD;
  std::int64_t wanted = 0;
  std::memcpy(&wanted, value, is_switch ? sizeof(int) : sizeof wanted);
  CUBIND_REQUIRE(attribute <= CU_MEMPOOL_ATTR_RELEASE_THRESHOLD || wanted == 0, INVALID_VALUE);
  return give(&find<Pool>(pool)->attributes[attribute], is_switch ? wanted != 0 : wanted);
}

CUBIND_MODEL(cuMemAllocFromPoolAsync, init, CUdeviceptr* out, std::size_t size, CUmemoryPool handle,
             CUstream stream) {
  CUBIND_PASS_ON(check_stream(stream));
  Pool* pool = find<Pool>(handle);
  CUBIND_REQUIRE(out != nullptr && pool != nullptr, INVALID_VALUE);
  if (size == 0) return give(out, 0);
  Memory* memory = allocate(Origin::pooled, "pool memory", size, pool->device, 0);
  CUBIND_REQUIRE(memory != nullptr, OUT_OF_MEMORY);
  memory->pool = pool->handle;
  count_use(*pool);
  return give(out, memory->handle);
}

CUBIND_MODEL(cuMemAllocAsync, init, CUdeviceptr* out, std::size_t size, CUstream stream) {
  Context* context = nullptr;
  CUBIND_PASS_ON(check_stream(stream, &context));
  return model_cuMemAllocFromPoolAsync(out, size,
                                       native<CUmemoryPool>(current_pool(context->device)), stream);
}

CUBIND_MODEL(cuMemFreeAsync, init, CUdeviceptr address, CUstream stream) {
  CUBIND_PASS_ON(check_stream(stream));
  const Memory* memory = find<Memory>(address);
  CUBIND_REQUIRE(memory == nullptr || memory->origin != Origin::managed, NOT_SUPPORTED);
  return free_device_memory(address);
}

}  // namespace
}  // namespace cubind_mock
