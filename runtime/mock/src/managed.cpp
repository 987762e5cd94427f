// The model of advice and prefetches for managed memory. They are remembered, and move nothing.
#include "memory.hpp"
#include "streams.hpp"

namespace cubind_mock {
namespace {

using std::size_t;

/// The keys of `Memory::advice`. That of CU_DEVICE_CPU's access, and of each device's, follow.
enum Topic { read_mostly, preferred_location, last_prefetch, accessed_by_cpu };
constexpr int no_advice = CU_DEVICE_INVALID;

int accessed_by(int device) { return accessed_by_cpu + device - CU_DEVICE_CPU; }

/// Whole pages of an allocation. Pageable memory has none, and nothing is kept for it.
struct Pages {
  Memory* memory = nullptr;
  size_t first = 0;
  size_t end = 0;

  // Each entry of a topic holds from its page to that of the next.
  void set(int topic, int value) const {
    if (memory == nullptr) return;
    std::map<size_t, int>& steps = steps_of(topic);
    steps.emplace(end, std::prev(steps.upper_bound(end))->second);
    steps.erase(steps.lower_bound(first), steps.find(end));
    steps[first] = value;
  }

  /// What all of them have.
  int get(int topic) const {
    std::map<size_t, int>& steps = steps_of(topic);
    const auto start = std::prev(steps.upper_bound(first));
    const auto agrees = [&](const auto& step) { return step.second == start->second; };
    return std::all_of(start, steps.lower_bound(end), agrees) ? start->second : no_advice;
  }

  std::map<size_t, int>& steps_of(int topic) const {
    memory->advice[topic].emplace(0, no_advice);
    return memory->advice[topic];
  }
};

CUresult find_pages(CUdeviceptr address, size_t size, Pages& pages) {
  constexpr size_t page = 4096;
  CUBIND_REQUIRE(address != 0 && size != 0, INVALID_VALUE);
  Memory* memory = memory_at(address);
  if (memory == nullptr && !is_made_up(address) &&
      device_attribute(0, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS) != 0) {
    return CUDA_SUCCESS;
  }
  if (!memory || !memory->is_managed() || size > memory->handle + memory->size - address) {
    return explain(CUDA_ERROR_INVALID_VALUE, "The range does not lie within managed memory");
  }
  const size_t offset = address - memory->handle;
  pages = {memory, offset / page, round_up(offset + size, page) / page};
  return CUDA_SUCCESS;
}

CUresult check_processor(int device) {
  return device == CU_DEVICE_CPU ? CUDA_SUCCESS : check_device(device);
}

bool needs_processor(CUmem_advise advice) {
  return advice == CU_MEM_ADVISE_SET_PREFERRED_LOCATION || advice >= CU_MEM_ADVISE_SET_ACCESSED_BY;
}

CUresult advise(CUdeviceptr address, size_t size, CUmem_advise advice, int device) {
  CUBIND_REQUIRE(
      advice >= CU_MEM_ADVISE_SET_READ_MOSTLY && advice <= CU_MEM_ADVISE_UNSET_ACCESSED_BY,
      INVALID_VALUE);
  if (needs_processor(advice)) {
    CUBIND_PASS_ON(check_processor(device));
  }
  Pages pages;
  CUBIND_PASS_ON(find_pages(address, size, pages));
  const bool is_set = advice % 2 == 1;  // Each is followed by the advice that undoes it.
  if (advice <= CU_MEM_ADVISE_UNSET_READ_MOSTLY) {
    pages.set(read_mostly, is_set ? 1 : no_advice);
  } else {
    const bool is_access = advice >= CU_MEM_ADVISE_SET_ACCESSED_BY;
    pages.set(is_access ? accessed_by(device) : preferred_location, is_set ? device : no_advice);
  }
  return CUDA_SUCCESS;
}

CUresult prefetch(CUdeviceptr address, size_t size, int device, CUstream stream) {
  CUBIND_PASS_ON(check_stream(stream));
  CUBIND_PASS_ON(check_not_capturing(stream));
  CUBIND_PASS_ON(check_processor(device));
  Pages pages;
  CUBIND_PASS_ON(find_pages(address, size, pages));
  pages.set(last_prefetch, device);
  return CUDA_SUCCESS;
}

#if CUDA_VERSION < 13000
CUBIND_MODEL(cuMemAdvise, init, CUdeviceptr address, size_t size, CUmem_advise advice,
             CUdevice device) {
  return advise(address, size, advice, device);
}

CUBIND_MODEL(cuMemPrefetchAsync, init, CUdeviceptr address, size_t size, CUdevice device,
             CUstream stream) {
  return prefetch(address, size, device, stream);
}
#endif

#if CUDA_VERSION >= 12020
CUresult find_processor(const CUmemLocation& location, int& device) {
  CUBIND_REQUIRE(location.type != CU_MEM_LOCATION_TYPE_INVALID, INVALID_VALUE);
  if (location.type == CU_MEM_LOCATION_TYPE_HOST) return give(&device, CU_DEVICE_CPU);
  if (location.type != CU_MEM_LOCATION_TYPE_DEVICE)
    return unmodelled("location type", location.type);
  CUBIND_PASS_ON(check_device(location.id));
  return give(&device, location.id);
}

CUBIND_MODEL(cuMemAdvise_v2, init, CUdeviceptr address, size_t size, CUmem_advise advice,
             CUmemLocation location) {
  int device = 0;
  if (needs_processor(advice)) {
    CUBIND_PASS_ON(find_processor(location, device));
  }
  return advise(address, size, advice, device);
}

CUBIND_MODEL(cuMemPrefetchAsync_v2, init, CUdeviceptr address, size_t size, CUmemLocation location,
             unsigned flags, CUstream stream) {
  int device = 0;
  CUBIND_REQUIRE(flags == 0, INVALID_VALUE);
  CUBIND_PASS_ON(find_processor(location, device));
  return prefetch(address, size, device, stream);
}

CUmemLocationType location_type(int device) {
  if (device == no_advice) return CU_MEM_LOCATION_TYPE_INVALID;
  return device == CU_DEVICE_CPU ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE;
}
#endif

CUresult give_accessors(char* out, size_t room, const Pages& pages) {
  int device = CU_DEVICE_CPU;
  const auto exists = [&] { return device == CU_DEVICE_CPU || find_device(device) != nullptr; };
  for (size_t at = 0; at < room; at += sizeof(int)) {
    while (exists() && pages.get(accessed_by(device)) == no_advice) ++device;
    give_as<int>(out + at, exists() ? device++ : no_advice);
  }
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuMemRangeGetAttribute, init, void* out, size_t room, CUmem_range_attribute attribute,
             CUdeviceptr address, size_t size) {
  Pages pages;
  CUBIND_PASS_ON(find_pages(address, size, pages));
  CUBIND_REQUIRE(pages.memory && out && attribute > 0 && room != 0 && room % 4 == 0, INVALID_VALUE);
  CUBIND_REQUIRE(room == 4 || attribute == CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY, INVALID_VALUE);
  switch (attribute) {
    case CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY:
      return give_as<int>(out, pages.get(read_mostly) == 1);
    case CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY:
      return give_accessors(static_cast<char*>(out), room, pages);
#if CUDA_VERSION >= 12020
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE:
      return give_as<int>(out, location_type(pages.get(preferred_location)));
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE:
      return give_as<int>(out, location_type(pages.get(last_prefetch)));
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_ID:
      return give_as<int>(out, pages.get(preferred_location));
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_ID:
      return give_as<int>(out, pages.get(last_prefetch));
#endif
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION:
      return give_as<int>(out, pages.get(preferred_location));
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION:
      return give_as<int>(out, pages.get(last_prefetch));
    default:
      return unmodelled("attribute", attribute);
  }
}

CUBIND_MODEL(cuMemRangeGetAttributes, init, void** out, size_t* rooms,
             CUmem_range_attribute* attributes, size_t count, CUdeviceptr address, size_t size) {
  CUBIND_REQUIRE(out != nullptr && rooms != nullptr && attributes != nullptr && count != 0,
                 INVALID_VALUE);
  for (size_t i = 0; i < count; ++i) {
    CUBIND_PASS_ON(model_cuMemRangeGetAttribute(out[i], rooms[i], attributes[i], address, size));
  }
  return CUDA_SUCCESS;
}

// With concurrent managed access, which the mock's devices have, this is only a hint.
CUBIND_MODEL(cuStreamAttachMemAsync, init, CUstream stream, CUdeviceptr address, size_t size,
             unsigned flags) {
  CUBIND_PASS_ON(check_stream(stream));
  CUBIND_PASS_ON(check_not_capturing(stream));
  const bool is_single = flags == CU_MEM_ATTACH_SINGLE && !stream_of(stream).is_legacy;
  CUBIND_REQUIRE(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST || is_single,
                 INVALID_VALUE);
  const Memory* memory = find<Memory>(address);
  Pages pages;
  CUBIND_PASS_ON(find_pages(address, memory != nullptr ? memory->size : size, pages));
  CUBIND_REQUIRE(!pages.memory || (memory && (size == 0 || size == memory->size)), INVALID_VALUE);
  return CUDA_SUCCESS;
}

}  // namespace
}  // namespace cubind_mock
