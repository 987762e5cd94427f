// The model of address ranges, physical allocations and the mappings between them.
#include "memory.hpp"

namespace cubind_mock {
namespace {

constexpr std::size_t granularity = std::size_t{2} << 20U;

struct Reservation : Object {
  static constexpr Kind kind = Kind::reservation;
};

CUresult check_location(const CUmemLocation& location) {
  CUBIND_REQUIRE(location.type != CU_MEM_LOCATION_TYPE_INVALID, INVALID_VALUE);
  if (location.type != CU_MEM_LOCATION_TYPE_DEVICE)
    return unmodelled("location type", location.type);
  return find_device(location.id) != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult check_properties(const CUmemAllocationProp* properties) {
  CUBIND_REQUIRE(properties && properties->type == CU_MEM_ALLOCATION_TYPE_PINNED, INVALID_VALUE);
  const auto& flags = properties->allocFlags;
  if (properties->requestedHandleTypes != CU_MEM_HANDLE_TYPE_NONE || flags.compressionType != 0 ||
      flags.gpuDirectRDMACapable != 0 || flags.usage != 0) {
    return unmodelled("an allocation with handle types or flags");
  }
  return check_location(properties->location);
}

/// The whole mappings that make up a range; none if they do not.
std::vector<Memory*> mappings_of(CUdeviceptr address, std::size_t size) {
  std::vector<Memory*> mappings;
  while (size != 0) {
    Memory* next = find<Memory>(address);
    if (next == nullptr || next->origin != Origin::mapped || next->size > size) return {};
    mappings.push_back(next);
    address += next->size;
    size -= next->size;
  }
  return mappings;
}

bool has_mapping(CUdeviceptr address, std::size_t size) {
  for (const Object* other : all(Kind::memory)) {
    if (other->handle < address + size && address < other->handle + other->size) return true;
  }
  return false;
}

CUBIND_MODEL(cuMemGetAllocationGranularity, init, std::size_t* out,
             const CUmemAllocationProp* properties, CUmemAllocationGranularity_flags) {
  CUBIND_PASS_ON(check_properties(properties));
  return give(out, granularity);
}

CUBIND_MODEL(cuMemAddressReserve, init, CUdeviceptr* out, std::size_t size, std::size_t alignment,
             CUdeviceptr /*hint*/, unsigned long long flags) {
  CUBIND_REQUIRE(out != nullptr && size != 0 && size % granularity == 0, INVALID_VALUE);
  CUBIND_REQUIRE(flags == 0 && (alignment & (alignment - 1)) == 0, INVALID_VALUE);
  CUBIND_REQUIRE((size | alignment) >> 41U == 0, OUT_OF_MEMORY);
  auto& range =
      create<Reservation>("address range", 0, new_address(size, std::max(alignment, granularity)));
  range.size = size;
  return give(out, range.handle);
}

CUBIND_MODEL(cuMemAddressFree, init, CUdeviceptr address, std::size_t size) {
  const Reservation* range = find<Reservation>(address);
  if (range == nullptr) return not_alive(Kind::reservation, address, CUDA_ERROR_INVALID_VALUE);
  CUBIND_REQUIRE(range->size == size && !has_mapping(address, size), INVALID_VALUE);
  destroy(Kind::reservation, address);
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuMemCreate, init, CUmemGenericAllocationHandle* out, std::size_t size,
             const CUmemAllocationProp* properties, unsigned long long flags) {
  CUBIND_REQUIRE(out != nullptr && size != 0 && size % granularity == 0 && flags == 0,
                 INVALID_VALUE);
  CUBIND_PASS_ON(check_properties(properties));
  Storage storage = new_storage(size, properties->location.id);
  CUBIND_REQUIRE(storage, OUT_OF_MEMORY);
  auto& physical = create<Physical>("physical memory");
  physical.storage = std::move(storage);
  physical.size = size;
  physical.device = properties->location.id;
  return give(out, physical.handle);
}

CUBIND_MODEL(cuMemRelease, init, CUmemGenericAllocationHandle handle) {
  if (!find<Physical>(handle)) return not_alive(Kind::physical, handle, CUDA_ERROR_INVALID_VALUE);
  destroy(Kind::physical, handle);
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuMemMap, init, CUdeviceptr address, std::size_t size, std::size_t offset,
             CUmemGenericAllocationHandle handle, unsigned long long flags) {
  const Physical* physical = find<Physical>(handle);
  const Object* range = containing(Kind::reservation, address);
  CUBIND_REQUIRE(physical && range && flags == 0 && address % granularity == 0, INVALID_VALUE);
  CUBIND_REQUIRE(size != 0 && size <= range->size - (address - range->handle), INVALID_VALUE);
  CUBIND_REQUIRE(offset == 0 && size == physical->size, NOT_SUPPORTED);
  CUBIND_REQUIRE(!has_mapping(address, size), INVALID_VALUE);
  auto& memory = create<Memory>("mapping", 0, address);
  memory.origin = Origin::mapped;
  memory.storage = physical->storage;
  memory.bytes = memory.storage.get();
  memory.size = size;
  memory.device = physical->device;
  memory.access = CU_MEM_ACCESS_FLAGS_PROT_NONE;
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuMemUnmap, init, CUdeviceptr address, std::size_t size) {
  const auto mappings = mappings_of(address, size);
  if (mappings.empty()) {
    // The driver lets a reserved range be unmapped again; it still counts as released twice.
    const bool is_vacant = containing(Kind::reservation, address) && !has_mapping(address, size);
    return not_alive(Kind::memory, address, is_vacant ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE);
  }
  for (const Memory* mapping : mappings) destroy(Kind::memory, mapping->handle);
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuMemSetAccess, init, CUdeviceptr address, std::size_t size,
             const CUmemAccessDesc* access, std::size_t count) {
  const auto mappings = mappings_of(address, size);
  CUBIND_REQUIRE(!mappings.empty() && access != nullptr && count != 0, INVALID_VALUE);
  CUBIND_PASS_ON(check_location(access->location));
  for (const Memory* mapping : mappings) {
    if (count > 1 || access->location.id != mapping->device)
      return unmodelled("access by another device");
  }
  for (Memory* mapping : mappings) mapping->access = access->flags;
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuMemGetAccess, init, unsigned long long* flags, const CUmemLocation* location,
             CUdeviceptr address) {
  const Memory* memory = memory_at(address);
  CUBIND_REQUIRE(location && memory && memory->origin == Origin::mapped, INVALID_VALUE);
  CUBIND_PASS_ON(check_location(*location));
  return give(flags, location->id == memory->device ? memory->access : 0);
}

}  // namespace
}  // namespace cubind_mock
