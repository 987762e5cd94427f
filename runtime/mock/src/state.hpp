// Everything that the mock remembers, and the objects behind its handles.
#pragma once

#include "table.hpp"

#include <algorithm>
#include <mutex>

namespace cubind_mock {

/// A handle or an address. Those that the mock makes up are never used twice.
using Handle = std::uint64_t;
using Attributes = std::map<int, std::int64_t>;

inline Handle handle_of(Handle handle) { return handle; }
inline Handle handle_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

template <class T>
T native(Handle handle) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<T>(static_cast<std::uintptr_t>(handle));
  } else {
    return static_cast<T>(handle);
  }
}

enum class Kind {
  context,
  stream,
  event,
  memory,
  pool,
  reservation,
  physical,
  shared,
  module,
  function,
  library,
  kernel
};

struct Object {
  virtual ~Object() = default;

  Handle handle = 0;
  Handle parent = 0;  ///< It goes when this goes.
  int device = 0;
  unsigned flags = 0;
  std::size_t size = 0;
  std::uint64_t id = 0;
  const char* label = nullptr;  ///< Null if the program need not release it.
  const char* created_by = "";
  Attributes attributes;
};

struct Context : Object {
  static constexpr Kind kind = Kind::context;
  bool is_primary = false;
  bool is_active = true;
  int retained = 0;
  CUfunc_cache cache_config = CU_FUNC_CACHE_PREFER_NONE;
};

struct Device {
  std::string name;
  std::size_t memory = 0;
  Attributes attributes;
  std::shared_ptr<std::size_t> used = std::make_shared<std::size_t>();
  Handle primary_context = 0;
  Handle default_pool = 0;
  Handle current_pool = 0;
};

/// What a test has said of a kernel.
struct Declaration {
  std::vector<mock::parameter> parameters;
  Attributes attributes;
  std::shared_ptr<std::function<void(const mock::launch&)>> stand_in;
};

/// What a test has done to a function.
struct Override {
  bool removed = false;
  std::int64_t calls = 0;
  std::map<std::int64_t, CUresult> faults;  ///< By the number of the call.
  CUresult always = CUDA_SUCCESS;
  std::shared_ptr<mock::detail::handler> replacement;
};

using Key = std::pair<Kind, Handle>;

struct State {
  State();

  int version = CUDA_VERSION;
  bool is_initialised = false;
  bool is_shut_down = false;
  bool skips_kernels = false;
  std::vector<Device> devices;
  std::map<const Entry*, Override> overrides;
  std::shared_ptr<std::function<CUresult(const mock::call&)>> fallback;
  std::map<std::string, Declaration> kernels;
  std::map<std::string, std::size_t> globals;

  std::map<Key, std::shared_ptr<Object>> objects;
  std::map<Key, mock::resource> released;
  /// By thread. A thread_local vector would be gone before the program's static destructors run.
  std::map<std::uint64_t, std::vector<Handle>> context_stacks;

  std::vector<std::shared_ptr<mock::call>> log;
  std::vector<mock::launch> launches;
  std::vector<mock::resource> double_releases;
  std::vector<std::string> complaints;

  const Entry* running = nullptr;
  /// The user's code that the running model wants called, once the lock is given up.
  std::function<void()> afterwards;
};

struct Lock : std::unique_lock<std::mutex> {
  Lock();
};

/// Hold a Lock. It is never destroyed, so that calls at exit find it.
State& state();

/// Writes to stderr, and keeps the text for `mock::complaints()`.
void complain(const std::string& message);
/// Complains that the running function does not model `what`, and gives the status for that.
CUresult unmodelled(const std::string& what, const std::string& advice = "");
CUresult unmodelled(const char* what, long long value);

Handle new_address(std::size_t size = 1, std::size_t alignment = 512);
/// Whether `new_address` gave it, so that the host must not touch it.
bool is_made_up(Handle address);

Object& add(Kind kind, std::shared_ptr<Object> object, const char* label, Handle parent,
            Handle handle);
Object* find(Kind kind, Handle handle);
std::vector<Object*> all(Kind kind);
/// The object whose bytes include this address.
Object* containing(Kind kind, Handle address);
void destroy(Kind kind, Handle handle);
void destroy_children(Handle parent);
/// Gives `status` for the release of what is not alive, and notes if it once was.
CUresult not_alive(Kind kind, Handle handle, CUresult status);
mock::resource describe(const Object& object);

template <class T>
T& create(const char* label, Handle parent = 0, Handle handle = new_address()) {
  return static_cast<T&>(add(T::kind, std::shared_ptr<Object>(new T), label, parent, handle));
}

template <class T, class Native>
T* find(Native handle) {
  return static_cast<T*>(find(T::kind, handle_of(handle)));
}

/// Writes an output.
template <class T, class Value>
CUresult give(T* out, Value value) {
  CUBIND_REQUIRE(out != nullptr, INVALID_VALUE);
  if constexpr (std::is_pointer_v<T> && std::is_integral_v<Value>) {
    *out = native<T>(value);
  } else {
    *out = static_cast<T>(value);
  }
  return CUDA_SUCCESS;
}

template <class T, class Value>
CUresult give_if_wanted(T* out, Value value) {
  return out != nullptr ? give(out, value) : CUDA_SUCCESS;
}

/// Writes an output of this type behind a void*, which need not be aligned.
template <class T, class Value>
CUresult give_as(void* out, Value value) {
  CUBIND_REQUIRE(out != nullptr, INVALID_VALUE);
  T typed{};
  give(&typed, value);
  std::memcpy(out, &typed, sizeof(T));
  return CUDA_SUCCESS;
}

std::string hexadecimal(std::uint64_t value);

inline std::size_t round_up(std::size_t size, std::size_t unit) {
  return (size + unit - 1) / unit * unit;
}

Device default_device(int ordinal);
Device* find_device(CUdevice ordinal);
/// One that the model itself relies on.
std::int64_t device_attribute(int device, CUdevice_attribute attribute);

/// Whether this thread has a context that can be used.
CUresult check_context();
/// Only after `check_context`, which Needs::context implies.
Context& current_context();
/// Checks a stream, which may be a default one, and gives its context.
CUresult check_stream(CUstream stream, Context** context = nullptr);

}  // namespace cubind_mock
