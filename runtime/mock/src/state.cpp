// The lifetime of the mock's state and of the objects in it.
#include "state.hpp"

#include <cstdio>

namespace cubind_mock {
namespace {

// Linux and Windows put nothing here by themselves, so a dereferenced device pointer faults.
constexpr Handle first_address = 0x4d00'0000'0000;
Handle next_address = first_address;

std::mutex& state_mutex() {
  static auto* const mutex = new std::mutex;
  return *mutex;
}

}  // namespace

State::State() : devices{default_device(0)} {}

Lock::Lock() : unique_lock(state_mutex()) {}

State& state() {
  static auto* const only = new State;
  return *only;
}

void complain(const std::string& message) {
  std::fprintf(stderr, "cubind mock: %s\n", message.c_str());
  state().complaints.push_back(message);
}

CUresult unmodelled(const std::string& what, const std::string& advice) {
  const Export& function = state().running->exported;
  complain(std::string(function.name) + ": " + what + " is not modelled; " +
           (advice.empty() ? "" : advice + ", or ") +
           "answer it with cubind::mock::replace(cubind::" + function.raw_name + ", lambda)");
  return CUDA_ERROR_NOT_SUPPORTED;
}

CUresult unmodelled(const char* what, long long value) {
  return unmodelled(std::string(what) + ' ' + std::to_string(value));
}

Handle new_address(std::size_t size, std::size_t alignment) {
  const Handle address = round_up(next_address, alignment);
  // The gap keeps one past the end of an allocation from being the start of the next.
  next_address = address + size + 1;
  return address;
}

bool is_made_up(Handle address) {
  return address >= first_address && address < next_address + 4096;
}

Object& add(Kind kind, std::shared_ptr<Object> object, const char* label, Handle parent,
            Handle handle) {
  static std::uint64_t last_id = 100;  // Lower ones are left to the default streams.
  object->handle = handle;
  object->parent = parent;
  object->label = label;
  object->id = ++last_id;
  if (state().running != nullptr) object->created_by = state().running->exported.name;
  if (const Context* context = find<Context>(parent)) object->device = context->device;
  state().released.erase({kind, handle});
  return *(state().objects[{kind, handle}] = std::move(object));
}

Object* find(Kind kind, Handle handle) {
  const auto found = state().objects.find({kind, handle});
  return found != state().objects.end() ? found->second.get() : nullptr;
}

std::vector<Object*> all(Kind kind) {
  std::vector<Object*> objects;
  for (auto at = state().objects.lower_bound({kind, 0});
       at != state().objects.end() && at->first.first == kind; ++at) {
    objects.push_back(at->second.get());
  }
  return objects;
}

Object* containing(Kind kind, Handle address) {
  auto at = state().objects.upper_bound({kind, address});
  if (at == state().objects.begin() || (--at)->first.first != kind) return nullptr;
  return address - at->second->handle < at->second->size ? at->second.get() : nullptr;
}

mock::resource describe(const Object& object) {
  return {object.label, object.handle, object.size, object.created_by};
}

void destroy(Kind kind, Handle handle) {
  const Object* object = find(kind, handle);
  if (object == nullptr) return;
  if (object->label != nullptr) state().released[{kind, handle}] = describe(*object);
  state().objects.erase({kind, handle});
  if (kind == Kind::context || kind == Kind::module || kind == Kind::library) {
    destroy_children(handle);
  }
}

void destroy_children(Handle parent) {
  std::vector<Key> children;
  for (const auto& [key, object] : state().objects) {
    if (object->parent == parent) children.push_back(key);
  }
  for (const auto& [kind, handle] : children) destroy(kind, handle);
}

CUresult not_alive(Kind kind, Handle handle, CUresult status) {
  const auto found = state().released.find({kind, handle});
  if (found != state().released.end()) state().double_releases.push_back(found->second);
  return status;
}

}  // namespace cubind_mock
