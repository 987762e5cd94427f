// The objects behind addresses.
#pragma once

#include "state.hpp"

namespace cubind_mock {

enum class Origin { device, pooled, managed, pinned, registered, mapped, imported, global };

/// Host memory that holds the bytes. Mappings and imports share it with their source.
using Storage = std::shared_ptr<char>;

/// A range that copies can reach. Its handle is its address.
struct Memory : Object {
  static constexpr Kind kind = Kind::memory;
  Origin origin = Origin::device;
  Storage storage;
  char* bytes = nullptr;
  Handle pool = 0;
  unsigned access = CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
  bool syncs_memops = false;

  bool is_on_host() const { return origin == Origin::pinned || origin == Origin::registered; }
};

/// What cuMemCreate makes.
struct Physical : Object {
  static constexpr Kind kind = Kind::physical;
  Storage storage;
};

inline Memory* memory_at(Handle address) {
  return static_cast<Memory*>(containing(Kind::memory, address));
}

/// Null if the host has no room. Where `device` is given, it counts against that device's memory.
Storage new_storage(std::size_t size, int device = -1);
/// Null if there is no room.
Memory* allocate(Origin origin, const char* label, std::size_t size, int device, Handle parent);
/// For cuMemFree and cuMemFreeAsync, each of which frees what the other's partner allocates.
CUresult free_device_memory(CUdeviceptr address);

}  // namespace cubind_mock
