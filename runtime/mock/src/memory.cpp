// The model of allocations: device, managed, pinned and registered memory, and that of other
// processes.
#include "memory.hpp"

#include <cstdlib>

namespace cubind_mock {
namespace {

constexpr std::size_t allocation_alignment = 512;

/// Memory that another process could open.
struct Shared : Object {
  static constexpr Kind kind = Kind::shared;
  Storage storage;  ///< Null if it is this process's own.
  Handle opened_at = 0;
};

/// Gives its bytes back to the device's count, which may have outlived a reset.
struct Release {
  void operator()(char* /*aligned*/) const {
    std::free(block);
    if (used) *used -= size;
  }

  void* block;
  std::size_t size;
  std::shared_ptr<std::size_t> used;
};

std::size_t free_bytes(const Device& device) {
  return device.memory > *device.used ? device.memory - *device.used : 0;
}

template <class Out>
CUresult allocate_here(Out* out, Origin origin, const char* label, std::size_t size,
                       unsigned flags) {
  CUBIND_REQUIRE(out != nullptr, INVALID_VALUE);
  Memory* memory =
      allocate(origin, label, size, current_context().device, current_context().handle);
  CUBIND_REQUIRE(memory != nullptr, OUT_OF_MEMORY);
  memory->flags = flags;
  return give(out, memory->handle);
}

CUresult release_memory(Handle address, Origin origin, CUresult otherwise) {
  const Memory* memory = find<Memory>(address);
  if (memory == nullptr) return not_alive(Kind::memory, address, otherwise);
  CUBIND_REQUIRE(memory->origin == origin, INVALID_VALUE);
  destroy(Kind::memory, address);
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuMemGetInfo, context, std::size_t* free, std::size_t* total) {
  const Device& device = *find_device(current_context().device);
  give_if_wanted(free, free_bytes(device));
  return give_if_wanted(total, device.memory);
}

CUBIND_MODEL(cuMemAlloc, context, CUdeviceptr* out, std::size_t size) {
  CUBIND_REQUIRE(size != 0, INVALID_VALUE);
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
  CUBIND_REQUIRE(size != 0, INVALID_VALUE);
  return allocate_here(out, Origin::managed, "managed memory", size, flags);
}

CUBIND_MODEL(cuMemFree, init, CUdeviceptr address) { return free_device_memory(address); }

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
  if (address == nullptr) return CUDA_SUCCESS;
  return release_memory(handle_of(address), Origin::pinned, CUDA_ERROR_INVALID_VALUE);
}

CUBIND_MODEL(cuMemHostRegister, context, void* address, std::size_t size, unsigned flags) {
  const Handle start = handle_of(address);
  CUBIND_REQUIRE(start != 0 && size != 0 && flags < 16 && !is_made_up(start), INVALID_VALUE);
  if (flags >= CU_MEMHOSTREGISTER_IOMEMORY) return unmodelled("the value of flags", flags);
  for (const Object* other : all(Kind::memory)) {
    if (other->handle >= start + size || start >= other->handle + other->size) continue;
    CUBIND_REQUIRE(static_cast<const Memory*>(other)->origin == Origin::registered, INVALID_VALUE);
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
  CUBIND_REQUIRE(address != nullptr, INVALID_VALUE);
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

CUipcMemHandle share(Storage storage, std::size_t size) {
  auto& shared = create<Shared>(nullptr);
  shared.storage = std::move(storage);
  shared.size = size;
  CUipcMemHandle handle{};
  std::memcpy(handle.reserved, &shared.handle, sizeof shared.handle);
  return handle;
}

CUBIND_MODEL(cuIpcGetMemHandle, context, CUipcMemHandle* out, CUdeviceptr address) {
  const Memory* memory = memory_at(address);
  CUBIND_REQUIRE(memory != nullptr && memory->origin == Origin::device, INVALID_VALUE);
  return give(out, share(nullptr, memory->size));
}

CUBIND_MODEL(cuIpcOpenMemHandle, context, CUdeviceptr* out, CUipcMemHandle handle, unsigned flags) {
  Handle key = 0;
  std::memcpy(&key, handle.reserved, sizeof key);
  Shared* shared = find<Shared>(key);
  CUBIND_REQUIRE(out != nullptr && shared != nullptr, INVALID_VALUE);
  CUBIND_REQUIRE(flags <= CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS, INVALID_VALUE);
  CUBIND_REQUIRE(shared->storage, INVALID_CONTEXT);
  if (find<Memory>(shared->opened_at)) return unmodelled("opening memory that is open");
  shared->opened_at = new_address(shared->size);
  auto& memory = create<Memory>("imported memory", current_context().handle, shared->opened_at);
  memory.origin = Origin::imported;
  memory.storage = shared->storage;
  memory.bytes = memory.storage.get();
  memory.size = shared->size;
  return give(out, memory.handle);
}

CUBIND_MODEL(cuIpcCloseMemHandle, context, CUdeviceptr address) {
  return release_memory(address, Origin::imported, CUDA_ERROR_INVALID_VALUE);
}

}  // namespace

Storage new_storage(std::size_t size, int device) {
  const Device* owner = find_device(device);
  if (size > (owner != nullptr ? free_bytes(*owner) : std::size_t{1} << 39U)) return nullptr;
  // calloc takes large blocks from the system untouched, so gigabytes cost nothing until used.
  void* block = std::calloc(1, size + allocation_alignment);
  if (block == nullptr) return nullptr;
  char* aligned = native<char*>(round_up(handle_of(block), allocation_alignment));
  // Code that forgets to initialise memory must not find zeros.
  std::memset(aligned, 0xcd, std::min(size, std::size_t{1} << 20U));
  if (owner != nullptr) *owner->used += size;
  return {aligned, Release{block, size, owner != nullptr ? owner->used : nullptr}};
}

Memory* allocate(Origin origin, const char* label, std::size_t size, int device, Handle parent) {
  const bool host_reaches = origin == Origin::managed || origin == Origin::pinned;
  Storage storage = new_storage(size, host_reaches ? -1 : device);
  if (!storage) return nullptr;
  auto& memory =
      create<Memory>(label, parent, host_reaches ? handle_of(storage.get()) : new_address(size));
  memory.origin = origin;
  memory.device = device;
  memory.size = size;
  memory.bytes = storage.get();
  memory.storage = std::move(storage);
  memory.syncs_memops = origin == Origin::managed;
  return &memory;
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

void* cubind::mock::host_view(CUdeviceptr address, std::size_t bytes) {
  const cubind_mock::Lock lock;
  const cubind_mock::Memory* memory = cubind_mock::memory_at(address);
  if (memory == nullptr || bytes > memory->size - (address - memory->handle)) {
    detail::misuse("no allocation holds " + std::to_string(bytes) + " bytes at " +
                   cubind_mock::hexadecimal(address));
  }
  return memory->bytes + (address - memory->handle);
}

CUipcMemHandle cubind::mock::add_foreign_memory(std::size_t bytes) {
  const cubind_mock::Lock lock;
  auto storage = bytes != 0 ? cubind_mock::new_storage(bytes) : nullptr;
  if (!storage) detail::misuse("cannot allocate " + std::to_string(bytes) + " bytes");
  return cubind_mock::share(std::move(storage), bytes);
}
