// Who reaches which memory: peers, other processes, and advice for managed memory.
#include <unistd.h>

#include "suite.hpp"

namespace {

constexpr CUmemLocation first_device{CU_MEM_LOCATION_TYPE_DEVICE, {0}};
constexpr CUmemLocation second_device{CU_MEM_LOCATION_TYPE_DEVICE, {1}};

bool has_peer() {
  int can = 0;
  return raw::device_can_access_peer(&can, 0, 1) == CUDA_SUCCESS && can != 0;
}

TEST_F(Driver, ADeviceIsNotItsOwnPeer) {
  GIVES(value, 0, device_can_access_peer(&value, 0, 0));
  FAILS(INVALID_DEVICE, device_can_access_peer(&value, 0, 999));
  FAILS(INVALID_DEVICE,
        device_get_p2p_attribute(&value, CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED, 0, 0));
  FAILS(PEER_ACCESS_UNSUPPORTED, ctx_enable_peer_access(context, 0));
  HOLDS(raw::ctx_disable_peer_access(context) != CUDA_SUCCESS);
}

TEST_F(Driver, PeerAccessGoesOneWayAndEndsWithAContext) {
  if (!has_peer()) GTEST_SKIP() << "skipped: there is no second GPU that is a peer";
  GIVES(value, 1, device_get_p2p_attribute(&value, CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED, 0, 1));
  for (int round = 0; round < 2; ++round) {
    WORKS(device_primary_ctx_retain(&seen, 1));
    FAILS(INVALID_VALUE, ctx_enable_peer_access(seen, 1));
    WORKS(ctx_enable_peer_access(seen, 0));
    FAILS(PEER_ACCESS_ALREADY_ENABLED, ctx_enable_peer_access(seen, 0));
    WORKS(ctx_push_current(seen));
    FAILS(PEER_ACCESS_NOT_ENABLED, ctx_disable_peer_access(context));
    WORKS(ctx_pop_current(nullptr));
    if (round == 1) WORKS(ctx_disable_peer_access(seen));
    WORKS(device_primary_ctx_release(1));
  }
}

TEST_F(Driver, CopiesBetweenContexts) {
  WORKS(device_get_count(&value));
  SAME(create_context(&seen, 0, value - 1), CUDA_SUCCESS);
  const CUdeviceptr far = allocate(8);
  WORKS(ctx_pop_current(nullptr));
  address = allocate(8);
  WORKS(memcpy_htod(address, "abcdefgh", 8));
  WORKS(memcpy_peer(far, seen, address, context, 8));
  WORKS(memcpy_peer_async(address, context, far + 7, seen, 1, stream));
  CUDA_MEMCPY3D_PEER box{};
  box.srcMemoryType = box.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  box.srcDevice = far, box.srcContext = seen;
  box.dstDevice = address, box.dstContext = context;
  box.srcPitch = box.dstPitch = box.Depth = 2;
  box.srcHeight = box.dstHeight = box.WidthInBytes = box.Height = box.dstXInBytes = 1;
  WORKS(memcpy_3d_peer(&box));
  box.dstZ = 2;
  WORKS(memcpy_3d_peer_async(&box, stream));
  WORKS(stream_synchronize(stream));
  char back[9] = {};
  WORKS(memcpy_dtoh(back, address, 8));
  EXPECT_STREQ(back, "hacceagc");
  WORKS(ctx_destroy(seen));
}

TEST_F(Driver, PhysicalMemoryIsSharedAsAFile) {
  constexpr auto as_file = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
  constexpr std::size_t unit = 2 << 20;
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location = first_device;
  CUmemGenericAllocationHandle own = 0;
  CUmemGenericAllocationHandle imported = 0;
  int file = -1;
  WORKS(mem_create(&own, unit, &properties, 0));
  FAILS(INVALID_VALUE, mem_export_to_shareable_handle(&file, own, as_file, 0));
  WORKS(mem_release(own));
  properties.requestedHandleTypes = as_file;
  WORKS(mem_create(&own, unit, &properties, 0));
  GIVES(properties.requestedHandleTypes, as_file,
        mem_get_allocation_properties_from_handle(&properties, own));
  WORKS(mem_export_to_shareable_handle(&file, own, as_file, 0));
  WORKS(
      mem_import_from_shareable_handle(&imported, reinterpret_cast<void*>(number(file)), as_file));
  close(file);
  WORKS(mem_address_reserve(&address, 2 * unit, 0, 0, 0));
  WORKS(mem_map(address, unit, 0, own, 0));
  WORKS(mem_map(address + unit, unit, 0, imported, 0));
  WORKS(mem_release(imported));
  const CUmemAccessDesc access[] = {{first_device, CU_MEM_ACCESS_FLAGS_PROT_READWRITE},
                                    {second_device, CU_MEM_ACCESS_FLAGS_PROT_READWRITE}};
  WORKS(mem_set_access(address, 2 * unit, access, has_peer() ? 2 : 1));
  unsigned long long given = 0;
  if (has_peer()) GIVES(given, access[1].flags, mem_get_access(&given, &second_device, address));
  WORKS(memset_d32(address + 8, 77, 1));
  GIVES(value, 77, memcpy_dtoh(&value, address + unit + 8, 4));
  GIVES(imported, own,
        mem_retain_allocation_handle(&imported, reinterpret_cast<void*>(address + 8)));
  WORKS(mem_release(own));
  WORKS(mem_release(own));
  WORKS(mem_unmap(address, 2 * unit));
  WORKS(mem_address_free(address, 2 * unit));
}

TEST_F(Driver, MemoryOfAnotherProcessIsOpenedOnce) {
  const CUipcMemHandle handle = foreign_memory();
  CUdeviceptr again = 0;
  WORKS(ipc_open_mem_handle(&address, handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
  GIVES(again, address, ipc_open_mem_handle(&again, handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
  WORKS(ipc_close_mem_handle(address));
  WORKS(memcpy_dtoh(&value, address, 4));
  WORKS(ipc_close_mem_handle(address));
}

#if CUDA_VERSION >= 13000
#define BY_LOCATION(name) name
#else
#define BY_LOCATION(name) name##_v2
#endif

TEST_F(Driver, AdviceHoldsForWholePages) {
  constexpr std::size_t part = 1 << 16;  // No system has larger pages.
  constexpr CUmemLocation cpu{CU_MEM_LOCATION_TYPE_HOST, {0}};
  WORKS(mem_alloc_managed(&address, 32 * part, CU_MEM_ATTACH_GLOBAL));
  const auto range = [&](CUmem_range_attribute attribute, std::size_t first, std::size_t count) {
    int found = 99;
    WORKS(mem_range_get_attribute(&found, 4, attribute, address + first * part, count * part));
    return found;
  };
#define RANGE(name, first, count) range(CU_MEM_RANGE_ATTRIBUTE_##name, first, count)
#define ADVISE(name, first, count, place) \
  WORKS(BY_LOCATION(mem_advise)(address + (first)*part, (count)*part, CU_MEM_ADVISE_##name, place))
  ADVISE(SET_READ_MOSTLY, 0, 3, cpu);
  ADVISE(UNSET_READ_MOSTLY, 1, 1, cpu);
  SAME(RANGE(READ_MOSTLY, 2, 1), 1);
  SAME(RANGE(READ_MOSTLY, 0, 3), 0);
  ADVISE(SET_PREFERRED_LOCATION, 0, 1, cpu);
  ADVISE(SET_PREFERRED_LOCATION, 1, 1, first_device);
  ADVISE(SET_PREFERRED_LOCATION, 2, 1, first_device);
  SAME(RANGE(PREFERRED_LOCATION, 0, 1), CU_DEVICE_CPU);
  SAME(RANGE(PREFERRED_LOCATION, 1, 2), 0);
  SAME(RANGE(PREFERRED_LOCATION, 1, 3), CU_DEVICE_INVALID);
  SAME(RANGE(PREFERRED_LOCATION_TYPE, 1, 2), CU_MEM_LOCATION_TYPE_DEVICE);
  SAME(RANGE(LAST_PREFETCH_LOCATION, 0, 1), CU_DEVICE_INVALID);
  WORKS(BY_LOCATION(mem_prefetch_async)(address, part, first_device, 0, stream));
  WORKS(stream_synchronize(stream));
  SAME(RANGE(LAST_PREFETCH_LOCATION, 0, 1), 0);
  FAILS(INVALID_VALUE, BY_LOCATION(mem_prefetch_async)(allocate(8), 8, cpu, 0, stream));
#if CUDA_VERSION < 13000
  WORKS(mem_advise(address, part, CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION, 0));
  WORKS(mem_prefetch_async(address, part, CU_DEVICE_CPU, stream));
  WORKS(stream_synchronize(stream));
  SAME(RANGE(PREFERRED_LOCATION, 0, 1), CU_DEVICE_INVALID);
  SAME(RANGE(LAST_PREFETCH_LOCATION, 0, 1), CU_DEVICE_CPU);
#endif
  ADVISE(SET_ACCESSED_BY, 0, 1, first_device);
  int devices[2] = {9, 9};
  CUmem_range_attribute which = CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY;
  GIVES(devices[0], 0,
        mem_range_get_attributes(&(host = devices), &(size = 8), &which, 1, address, part));
  SAME(devices[1], CU_DEVICE_INVALID);
  FAILS(INVALID_VALUE, mem_range_get_attribute(devices, 3, which, address, part));
  WORKS(stream_attach_mem_async(stream, address, 0, CU_MEM_ATTACH_SINGLE));
  FAILS(INVALID_VALUE, stream_attach_mem_async(stream, allocate(8), 0, CU_MEM_ATTACH_GLOBAL));
  WORKS(stream_synchronize(stream));
}

}  // namespace
