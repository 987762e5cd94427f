// Each kind of memory, its release, and the attributes of pointers and pools.
#include "suite.hpp"

namespace {

constexpr std::int64_t refused = -1000;
constexpr std::int64_t wrong_width = -1001;

/// What a call wrote, if that was exactly `width` bytes.
template <class Call>
std::int64_t written(std::size_t width, Call call) {
  unsigned char one[16];
  unsigned char other[16];
  std::memset(one, 0x11, sizeof one);
  std::memset(other, 0x22, sizeof other);
  if (const CUresult status = call(one); status != CUDA_SUCCESS || call(other) != CUDA_SUCCESS) {
    return status == CUDA_ERROR_INVALID_VALUE ? refused : -2000 - status;
  }
  for (std::size_t i = 0; i < sizeof one; ++i) {
    if ((one[i] == other[i]) != (i < width)) return wrong_width;
  }
  std::int64_t value = 0;
  std::memcpy(&value, one, width);
  return value;
}

std::int64_t attribute_of(CUdeviceptr address, CUpointer_attribute attribute, std::size_t width) {
  return written(width,
                 [&](void* out) { return raw::pointer_get_attribute(out, attribute, address); });
}

std::int64_t attribute_of(CUmemoryPool pool, CUmemPool_attribute attribute, std::size_t width) {
  return written(width,
                 [&](void* out) { return raw::mem_pool_get_attribute(pool, attribute, out); });
}

#define POINTER(address, name, width) attribute_of(address, CU_POINTER_ATTRIBUTE_##name, width)
#define POOL(pool, name, width) attribute_of(pool, CU_MEMPOOL_ATTR_##name, width)

void check_pointer(const char* kind, CUdeviceptr base, CUcontext context, CUmemorytype type,
                   bool is_managed) {
  SCOPED_TRACE(kind);
  const CUdeviceptr inside = base + 8;
  SAME(POINTER(inside, CONTEXT, 8), context);
  SAME(POINTER(inside, MEMORY_TYPE, 4), type);
  SAME(POINTER(inside, DEVICE_POINTER, 8), inside);
  SAME(POINTER(inside, HOST_POINTER, 8),
       type == CU_MEMORYTYPE_HOST || is_managed ? number(inside) : refused);
  SAME(POINTER(inside, SYNC_MEMOPS, 4), is_managed);
  HOLDS(POINTER(inside, BUFFER_ID, 8) > 0);
  SAME(POINTER(inside, IS_MANAGED, 4), is_managed);
  SAME(POINTER(inside, DEVICE_ORDINAL, 4), 0);
  SAME(POINTER(inside, IS_LEGACY_CUDA_IPC_CAPABLE, 4), std::strcmp(kind, "device") == 0);
  SAME(POINTER(inside, RANGE_START_ADDR, 8), base);
  SAME(POINTER(inside, MAPPED, 4), 1);
  SAME(POINTER(inside, ALLOWED_HANDLE_TYPES, 8), 0);
  SAME(POINTER(inside, ACCESS_FLAGS, 4), CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE);
  SAME(POINTER(inside, MEMPOOL_HANDLE, 8) != 0, std::strcmp(kind, "pooled") == 0);
}

TEST_F(Driver, DeviceMemory) {
  std::size_t total = 0;
  const CUdeviceptr memory = allocate(100);
  SAME(memory % 256, 0);
  check_pointer("device", memory, context, CU_MEMORYTYPE_DEVICE, false);
  SAME(POINTER(memory, RANGE_SIZE, 8), 100);
  GIVES(address, memory, mem_get_address_range(&address, &size, memory + 99));
  SAME(size, 100);
  FAILS(NOT_FOUND, mem_get_address_range(&address, &size, memory + 100));
  value = 1;
  WORKS(pointer_set_attribute(&value, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, memory));
  SAME(POINTER(memory, SYNC_MEMOPS, 4), 1);
  FAILS(INVALID_VALUE, pointer_set_attribute(&value, CU_POINTER_ATTRIBUTE_IS_MANAGED, memory));
  WORKS(mem_get_info(&size, &total));
  HOLDS(size > 0 && size < total);
  FAILS(OUT_OF_MEMORY, mem_alloc(&address, total + 1));
  FAILS(INVALID_VALUE, mem_alloc(&address, 0));
  FAILS(INVALID_VALUE, mem_alloc(nullptr, 1));
  FAILS(INVALID_VALUE, mem_free(memory + 1));
  WORKS(mem_free(memory));
  FAILS(INVALID_VALUE, mem_free(memory));
  SAME(POINTER(memory, MEMORY_TYPE, 4), refused);
  WORKS(mem_free(0));
  GIVES(size, 1024, mem_alloc_pitch(&address, &size, 513, 3, 4));
  FAILS(INVALID_VALUE, mem_alloc_pitch(&address, &size, 513, 3, 3));
}

TEST_F(Driver, SeveralAttributesOfAnyPointer) {
  CUpointer_attribute which[] = {
      CU_POINTER_ATTRIBUTE_MEMORY_TYPE,    CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
      CU_POINTER_ATTRIBUTE_HOST_POINTER,   CU_POINTER_ATTRIBUTE_CONTEXT,
      CU_POINTER_ATTRIBUTE_DEVICE_POINTER, CU_POINTER_ATTRIBUTE_IS_MANAGED,
      CU_POINTER_ATTRIBUTE_BUFFER_ID};
  unsigned is_managed = 1;
  void* places[] = {&flags, &value, &host, &seen, &address, &is_managed, &size};
  GIVES(host, 0, pointer_get_attributes(7, which, places, allocate(8)));
  SAME(flags, CU_MEMORYTYPE_DEVICE);
  GIVES(value, CU_DEVICE_INVALID, pointer_get_attributes(7, which, places, address_of(this)));
  SAME(flags, 0);
  SAME(host, this);
  SAME(seen, 0);
  SAME(address, 0);
  SAME(is_managed, 0);
  SAME(size, 0);
  SAME(POINTER(address_of(this), MEMORY_TYPE, 4), refused);
}

TEST_F(Driver, ManagedMemory) {
  FAILS(INVALID_VALUE, mem_alloc_managed(&address, 16, 0));
  FAILS(INVALID_VALUE, mem_alloc_managed(&address, 0, CU_MEM_ATTACH_GLOBAL));
  ASSERT_EQ(raw::mem_alloc_managed(&address, 16, CU_MEM_ATTACH_GLOBAL), CUDA_SUCCESS);
  check_pointer("managed", address, context, CU_MEMORYTYPE_DEVICE, true);
  WORKS(memset_d32(address, 7, 4));
  WORKS(ctx_synchronize());
  SAME(reinterpret_cast<int*>(address)[3], 7);
  FAILS(NOT_SUPPORTED, mem_free_async(address, stream));
  WORKS(mem_free(address));
}

TEST_F(Driver, PinnedMemory) {
  GIVES(host, 0, mem_alloc_host(&host, 0));
  FAILS(INVALID_VALUE, mem_host_alloc(&host, 16, 0x100));
  WORKS(mem_host_alloc(&host, 16, CU_MEMHOSTALLOC_PORTABLE));
  check_pointer("pinned", address_of(host), context, CU_MEMORYTYPE_HOST, false);
  GIVES(flags, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP,
        mem_host_get_flags(&flags, host));
  GIVES(address, host, mem_host_get_device_pointer(&address, host, 0));
  FAILS(INVALID_VALUE, mem_host_get_device_pointer(&address, this, 0));
  FAILS(INVALID_VALUE, mem_host_get_flags(&flags, this));
  FAILS(INVALID_VALUE, mem_host_register(host, 16, 0));
  FAILS(INVALID_VALUE, mem_host_unregister(host));
  FAILS(INVALID_VALUE, mem_free(address_of(host)));
  FAILS(INVALID_VALUE, mem_free_host(reinterpret_cast<void*>(allocate(8))));
  WORKS(mem_free_host(host));
  FAILS(INVALID_VALUE, mem_free_host(host));
  WORKS(mem_free_host(nullptr));
}

TEST_F(Driver, RegisteredMemory) {
  alignas(4096) static char page[4096];
  FAILS(INVALID_VALUE, mem_host_register(page, 0, 0));
  FAILS(INVALID_VALUE, mem_host_register(page, 8, 0x100));
  FAILS(INVALID_VALUE, mem_host_unregister(nullptr));
  WORKS(mem_host_register(page, sizeof page, 0));
  check_pointer("registered", address_of(page), context, CU_MEMORYTYPE_HOST, false);
  FAILS(HOST_MEMORY_ALREADY_REGISTERED, mem_host_register(page + 8, 8, 0));
  FAILS(INVALID_VALUE, mem_free_host(page));
  FAILS(INVALID_VALUE, mem_host_unregister(page + 8));
  WORKS(mem_host_unregister(page));
  FAILS(HOST_MEMORY_NOT_REGISTERED, mem_host_unregister(page));
}

TEST_F(Driver, MemoryOfAnotherProcess) {
  constexpr unsigned lazily = CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS;
  CUipcMemHandle own{};
  FAILS(INVALID_VALUE, ipc_open_mem_handle(&address, own, lazily));
  FAILS(INVALID_VALUE, ipc_get_mem_handle(&own, address_of(this)));
  WORKS(ipc_get_mem_handle(&own, allocate(8)));
  FAILS(INVALID_CONTEXT, ipc_open_mem_handle(&address, own, lazily));
  WORKS(ipc_open_mem_handle(&address, foreign_memory(), lazily));
  WORKS(memset_d32(address, 9, 1024));
  GIVES(value, 9, memcpy_dtoh(&value, address + 4092, 4));
  SAME(POINTER(address, MEMORY_TYPE, 4), CU_MEMORYTYPE_DEVICE);
  SAME(POINTER(address, CONTEXT, 8), context);
  FAILS(INVALID_VALUE, ipc_close_mem_handle(allocate(8)));
  WORKS(ipc_close_mem_handle(address));
  FAILS(INVALID_VALUE, ipc_close_mem_handle(address));
  WORKS(ipc_open_mem_handle(&address, foreign_memory(), lazily));
  FAILS(INVALID_VALUE, mem_free(address));
}

TEST_F(Driver, PooledMemory) {
  CUmemoryPool usual = nullptr;
  CUmemoryPool pool = nullptr;
  CUmemoryPool current = nullptr;
  CUmemPoolProps properties{};
  FAILS(INVALID_VALUE, mem_pool_create(&pool, &properties));
  properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  WORKS(mem_pool_create(&pool, &properties));
  WORKS(device_get_default_mem_pool(&usual, 0));
  FAILS(INVALID_DEVICE, device_get_default_mem_pool(&current, 999));
  FAILS(INVALID_VALUE, device_get_mem_pool(&current, 999));
  WORKS(device_set_mem_pool(0, pool));
  GIVES(current, pool, device_get_mem_pool(&current, 0));
  GIVES(address, 0, mem_alloc_async(&address, 0, stream));
  WORKS(mem_alloc_async(&address, 1024, stream));
  WORKS(stream_synchronize(stream));
  check_pointer("pooled", address, nullptr, CU_MEMORYTYPE_DEVICE, false);
  SAME(POINTER(address, MEMPOOL_HANDLE, 8), pool);
  SAME(POOL(pool, USED_MEM_CURRENT, 8), 1024);
  HOLDS(POOL(pool, RESERVED_MEM_CURRENT, 8) >= 1024);
  WORKS(mem_free_async(address, stream));
  WORKS(stream_synchronize(stream));
  WORKS(mem_pool_trim_to(pool, 0));
  SAME(POOL(pool, USED_MEM_CURRENT, 8), 0);
  SAME(POOL(pool, USED_MEM_HIGH, 8), 1024);
  HOLDS(POOL(pool, RESERVED_MEM_HIGH, 8) >= 1024);

  size = std::size_t{5} << 30U;
  WORKS(mem_pool_set_attribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &size));
  SAME(POOL(pool, RELEASE_THRESHOLD, 8), size);
  FAILS(INVALID_VALUE, mem_pool_set_attribute(pool, CU_MEMPOOL_ATTR_USED_MEM_HIGH, &size));
  size = 0;
  FAILS(INVALID_VALUE, mem_pool_set_attribute(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &size));
  WORKS(mem_pool_set_attribute(pool, CU_MEMPOOL_ATTR_USED_MEM_HIGH, &size));
  SAME(POOL(pool, USED_MEM_HIGH, 8), 0);
  WORKS(mem_pool_set_attribute(pool, CU_MEMPOOL_ATTR_REUSE_ALLOW_OPPORTUNISTIC, &value));
  SAME(POOL(pool, REUSE_ALLOW_OPPORTUNISTIC, 4), 0);
  SAME(POOL(pool, REUSE_FOLLOW_EVENT_DEPENDENCIES, 4), 1);
  SAME(POOL(pool, REUSE_ALLOW_INTERNAL_DEPENDENCIES, 4), 1);

  WORKS(mem_alloc_from_pool_async(&address, 8, usual, stream));
  WORKS(mem_free(address));
  WORKS(mem_free_async(allocate(8), stream));
  WORKS(mem_free_async(0, stream));
  FAILS(OUT_OF_MEMORY, mem_alloc_async(&address, std::size_t{1} << 42U, stream));
  FAILS(INVALID_VALUE, mem_alloc_from_pool_async(&address, 8, nullptr, stream));
  FAILS(INVALID_VALUE, mem_pool_trim_to(nullptr, 0));
  FAILS(INVALID_VALUE, mem_pool_destroy(nullptr));
  FAILS(INVALID_VALUE, device_set_mem_pool(0, nullptr));
  SAME(POOL(CUmemoryPool{}, RELEASE_THRESHOLD, 8), refused);
  FAILS(INVALID_VALUE, mem_pool_destroy(usual));
  WORKS(mem_pool_destroy(pool));
  GIVES(current, usual, device_get_mem_pool(&current, 0));
}

TEST_F(Driver, MappedMemory) {
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  CUmemGenericAllocationHandle physical = 0;
  unsigned long long access = 0;
  std::size_t unit = 0;
  GIVES(unit, 2 << 20,
        mem_get_allocation_granularity(&unit, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  FAILS(INVALID_VALUE, mem_create(&physical, 100, &properties, 0));
  FAILS(INVALID_VALUE, mem_address_reserve(&address, 100, 0, 0, 0));
  FAILS(INVALID_VALUE, mem_address_reserve(&address, unit, 3, 0, 0));
  FAILS(OUT_OF_MEMORY, mem_create(&physical, unit << 20U, &properties, 0));
  properties.location.id = 999;
  FAILS(INVALID_DEVICE, mem_create(&physical, unit, &properties, 0));
  properties.location.id = 0;
  WORKS(mem_create(&physical, unit, &properties, 0));
  WORKS(mem_address_reserve(&address, 3 * unit, 0, 0, 0));
  FAILS(NOT_SUPPORTED, mem_map(address, 2 * unit, 0, physical, 0));
  FAILS(INVALID_VALUE, mem_map(address + 512, unit, 0, physical, 0));
  WORKS(mem_map(address, unit, 0, physical, 0));
  FAILS(INVALID_VALUE, mem_map(address, unit, 0, physical, 0));
  WORKS(mem_map(address + unit, unit, 0, physical, 0));
  WORKS(mem_release(physical));
  GIVES(access, CU_MEM_ACCESS_FLAGS_PROT_NONE,
        mem_get_access(&access, &properties.location, address));
  FAILS(INVALID_VALUE, memcpy_dtoh(&value, address, 4));
  const CUmemAccessDesc open{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  FAILS(INVALID_VALUE, mem_set_access(address, 3 * unit, &open, 1));
  WORKS(mem_set_access(address, 2 * unit, &open, 1));
  GIVES(access, open.flags, mem_get_access(&access, &properties.location, address));
  check_pointer("mapped", address, nullptr, CU_MEMORYTYPE_DEVICE, false);
  SAME(POINTER(address, RANGE_SIZE, 8), 3 * unit);

  const int pair[] = {1,
                      2};  // It crosses from one mapping into the next, which is the same memory.
  WORKS(memcpy_htod(address + unit - 4, pair, 8));
  GIVES(value, 2, memcpy_dtoh(&value, address, 4));
  FAILS(INVALID_VALUE, memcpy_htod(address + 2 * unit - 4, pair, 8));
  const CUmemAccessDesc read_only{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READ};
  WORKS(mem_set_access(address, unit, &read_only, 1));
  GIVES(value, 2, memcpy_dtoh(&value, address, 4));
  FAILS(INVALID_VALUE, memcpy_htod(address, pair, 8));
  FAILS(INVALID_VALUE, mem_free(address));
  FAILS(INVALID_VALUE, mem_address_free(address, 3 * unit));
  FAILS(INVALID_VALUE, mem_unmap(address, unit / 2));
  WORKS(mem_unmap(address, 2 * unit));
  WORKS(mem_unmap(address, unit));
  FAILS(INVALID_VALUE, mem_address_free(address, unit));
  WORKS(mem_address_free(address, 3 * unit));
  FAILS(INVALID_VALUE, mem_address_free(address, 3 * unit));
}

}  // namespace
