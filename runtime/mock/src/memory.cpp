// The model of allocations: device, managed, pinned and registered memory.
#include "memory.hpp"

#include "pools.hpp"
#include "races.hpp"

namespace cubind_mock {
namespace {

// In a few classes of size, so that an address comes back for a different size too.
std::size_t room_for(std::size_t size) {
  std::size_t room = std::size_t{1} << 20U;
  while (room < size) room *= 2;
  return room;
}

Handle lowest_vacant(Origin origin, std::size_t room) {
  std::set<Handle>& vacant = state().vacant[{origin == Origin::pooled, room}];
  return vacant.empty() ? new_address(room) : vacant.extract(vacant.begin()).value();
}

/// A release fails while the current context has ended, and may still be a second one.
CUresult check_release(Handle address) {
  const CUresult status = check_context_if_any();
  return status == CUDA_SUCCESS ? status : not_alive(Kind::memory, address, status);
}

template <class Out>
CUresult allocate_here(Out* out, Origin origin, const char* label, std::size_t size,
                       unsigned flags) {
  CUBIND_REQUIRE(out != nullptr, INVALID_VALUE);
  if (size == 0) return explain(CUDA_ERROR_INVALID_VALUE, "An allocation cannot have 0 bytes");
  const auto [device, context] = std::pair(current_context().device, current_context().handle);
  if (origin == Origin::device) {
    CUBIND_PASS_ON(make_room(size, device));
  }
  Memory* memory = allocate(origin, label, size, device, context);
  CUBIND_REQUIRE(memory != nullptr, OUT_OF_MEMORY);
  memory->flags = flags;
  return give(out, memory->handle);
}

CUBIND_MODEL(cuMemGetInfo, context, std::size_t* free, std::size_t* total) {
  const Device& device = *find_device(current_context().device);
  give_if_wanted(free, free_bytes(device));
  return give_if_wanted(total, device.memory);
}

CUBIND_MODEL(cuMemAlloc, context, CUdeviceptr* out, std::size_t size) {
  return allocate_here(out, Origin::device, "device memory", size, 0);
}

CUBIND_MODEL(cuMemAllocPitch, context, CUdeviceptr* out, std::size_t* pitch, std::size_t width,
             std::size_t height, unsigned element) {
  CUBIND_REQUIRE(element == 4 || element == 8 || element == 16, INVALID_VALUE);
  CUBIND_REQUIRE(pitch != nullptr && width != 0 && height != 0, INVALID_VALUE);
  const std::size_t row = round_up(width, allocation_alignment);
  CUBIND_REQUIRE(row >= width && height <= SIZE_MAX / row, OUT_OF_MEMORY);
  CUBIND_PASS_ON(model_cuMemAlloc(out, row * height));
  return give(pitch, row);
}

CUBIND_MODEL(cuMemAllocManaged, context, CUdeviceptr* out, std::size_t size, unsigned flags) {
  CUBIND_REQUIRE(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST, INVALID_VALUE);
  return allocate_here(out, Origin::managed, "managed memory", size, flags);
}

CUBIND_MODEL(cuMemFree, init, CUdeviceptr address) {
  CUBIND_PASS_ON(check_release(address));
  if (const Memory* memory = live_memory(address); memory != nullptr && memory->handle == address) {
    memory->origin == Origin::pooled ? track_host_free(address, memory->size) : wait_for_all();
  }
  return free_device_memory(address);
}

CUBIND_MODEL(cuMemHostAlloc, context, void** out, std::size_t size, unsigned flags) {
  constexpr unsigned known =
      CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP | CU_MEMHOSTALLOC_WRITECOMBINED;
  CUBIND_REQUIRE((flags & ~known) == 0, INVALID_VALUE);
  if (size == 0) return give(out, nullptr);
  return allocate_here(out, Origin::pinned, "pinned memory", size, flags);
}

CUBIND_MODEL(cuMemAllocHost, context, void** out, std::size_t size) {
  return model_cuMemHostAlloc(out, size, 0);
}

CUBIND_MODEL(cuMemFreeHost, init, void* address) {
  CUBIND_PASS_ON(check_release(handle_of(address)));
  if (address == nullptr) return CUDA_SUCCESS;
  if (find<Memory>(address)) wait_for_all();
  return release_memory(handle_of(address), Origin::pinned, CUDA_ERROR_INVALID_VALUE);
}

CUBIND_MODEL(cuMemHostRegister, context, void* address, std::size_t size, unsigned flags) {
  const Handle start = handle_of(address);
  CUBIND_REQUIRE(start != 0 && size != 0 && flags < 16 && !is_made_up(start), INVALID_VALUE);
  if (flags >= CU_MEMHOSTREGISTER_IOMEMORY) return unmodelled("the value of flags", flags);
  const auto next = state().objects.lower_bound({Kind::memory, start});
  const Memory* other = memory_at(start);
  if (other == nullptr && next != state().objects.end() &&
      next->first < Key{Kind::memory, start + size}) {
    other = find<Memory>(next->first.second);
  }
  if (other != nullptr) {
    CUBIND_REQUIRE(other->origin == Origin::registered, INVALID_VALUE);
    return CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED;
  }
  auto& memory = create<Memory>("registered memory", current_context().handle, start);
  memory.origin = Origin::registered;
  memory.bytes = static_cast<char*>(address);
  memory.size = size;
  memory.flags = flags;
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuMemHostUnregister, init, void* address) {
  CUBIND_PASS_ON(check_release(handle_of(address)));
  const Memory* around = memory_at(handle_of(address));
  CUBIND_REQUIRE(address != nullptr && (!around || around->handle == handle_of(address)),
                 INVALID_VALUE);
  return release_memory(handle_of(address), Origin::registered,
                        CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
}

CUBIND_MODEL(cuMemHostGetDevicePointer, context, CUdeviceptr* out, void* address, unsigned flags) {
  const Memory* memory = memory_at(handle_of(address));
  CUBIND_REQUIRE(flags == 0 && memory != nullptr && memory->is_on_host(), INVALID_VALUE);
  return give(out, handle_of(address));
}

CUBIND_MODEL(cuMemHostGetFlags, context, unsigned* flags, void* address) {
  const Memory* memory = memory_at(handle_of(address));
  CUBIND_REQUIRE(memory != nullptr && memory->is_on_host(), INVALID_VALUE);
  return give(flags, memory->flags | CU_MEMHOSTALLOC_DEVICEMAP);
}

CUBIND_MODEL(cuMemGetAddressRange, context, CUdeviceptr* base, std::size_t* size,
             CUdeviceptr address) {
  const Memory* memory = memory_at(address);
  CUBIND_REQUIRE(memory != nullptr, NOT_FOUND);
  give_if_wanted(base, memory->handle);
  return give_if_wanted(size, memory->size);
}

}  // namespace

void Memory::end() {
  leave_pool(*this);
  if (room != 0) state().vacant[{origin == Origin::pooled, room}].insert(handle);
}

Memory* allocate(Origin origin, const char* label, std::size_t size, int device, Handle parent,
                 Handle address) {
  const bool host_reaches = origin == Origin::managed || origin == Origin::pinned;
  Storage storage = new_storage(size, host_reaches ? -1 : device);
  if (!storage) return nullptr;
  const bool is_graphs = address != 0;
  if (host_reaches) address = handle_of(storage.get());
  const std::size_t room = address == 0 ? room_for(size) : 0;
  auto& memory = create<Memory>(label, parent, room != 0 ? lowest_vacant(origin, room) : address);
  if (!is_graphs) forget_accesses(memory.handle, std::max(room, size));
  memory.room = room;
  memory.origin = origin;
  memory.device = device;
  memory.size = size;
  memory.bytes = storage.get();
  memory.storage = std::move(storage);
  memory.syncs_memops = origin == Origin::managed;
  return &memory;
}

CUresult release_memory(Handle address, Origin origin, CUresult otherwise) {
  const Memory* memory = find<Memory>(address);
  if (memory == nullptr || memory->queued_free != 0)
    return not_alive(Kind::memory, address, otherwise);
  CUBIND_REQUIRE(memory->origin == origin, INVALID_VALUE);
  destroy(Kind::memory, address);
  return CUDA_SUCCESS;
}

CUresult free_device_memory(CUdeviceptr address) {
  if (address == 0) return CUDA_SUCCESS;
  const Memory* memory = find<Memory>(address);
  if (memory != nullptr && memory->origin == Origin::global) {
    return unmodelled("freeing a module's global");
  }
  const bool is_other =
      memory && (memory->origin == Origin::pooled || memory->origin == Origin::managed);
  return release_memory(address, is_other ? memory->origin : Origin::device,
                        CUDA_ERROR_INVALID_VALUE);
}

}  // namespace cubind_mock
