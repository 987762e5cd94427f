// <cubind/mock.hpp>: changing what functions do, and reading what happened.
#include "state.hpp"

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

namespace cubind {
inline namespace CUBIND_TOOLKIT_NAMESPACE {
namespace mock {
namespace {

using cubind_mock::Entry;
using cubind_mock::Lock;
using cubind_mock::state;

const Entry& entry_named(function_name function) {
  const std::string name = function.text != nullptr ? function.text : "";
  for (const auto& [symbol, entry] : cubind_mock::table()) {
    if (entry->exported.name != nullptr && (symbol == name || entry->exported.name == name)) {
      return *entry;
    }
  }
  detail::misuse("these headers have no driver function '" + name +
                 "'; write its C name, as in \"cuMemAlloc\"");
}

cubind_mock::Override& override_of(function_name function) {
  return state().overrides[&entry_named(function)];
}

void require_failure(CUresult status) {
  if (status == CUDA_SUCCESS) detail::misuse("CUDA_SUCCESS is no failure; use replace instead");
}

}  // namespace

void detail::misuse(const std::string& message) {
#if defined(__cpp_exceptions)
  throw std::invalid_argument("cubind mock: " + message);
#else
  std::fprintf(stderr, "cubind mock: %s\n", message.c_str());
  std::abort();
#endif
}

// Here and below, a lambda that is put aside outlives the lock: it may hold an owner, whose
// destructor calls the driver.
void reset() {
  for (int round = 0; round < 2; ++round) {  // The second forgets such calls.
    cubind_mock::State other;
    const Lock lock;
    std::swap(state(), other);
  }
}

void detail::replace(function_name function, handler with) {
  auto other = std::make_shared<handler>(std::move(with));
  const Lock lock;
  override_of(function).replacement.swap(other);
}

void set_fallback(std::function<CUresult(const call&)> answer) {
  auto other = answer ? std::make_shared<decltype(answer)>(std::move(answer)) : nullptr;
  const Lock lock;
  state().fallback.swap(other);
}

void restore(function_name function) {
  cubind_mock::Override other;
  const Lock lock;
  std::swap(override_of(function), other);
}

void set_driver_version(int version) {
  if (version < 1000) {
    detail::misuse(std::to_string(version) + " is no driver version; write 12.2 as 12020");
  }
  const Lock lock;
  state().version = version;
}

void remove(function_name function) {
  const Lock lock;
  override_of(function).removed = true;
}

void fail(function_name function, CUresult status, int nth) {
  require_failure(status);
  if (nth < 1)
    detail::misuse("calls are counted from 1, so there is no call " + std::to_string(nth));
  const Lock lock;
  cubind_mock::Override& changed = override_of(function);
  changed.faults[changed.calls + nth] = status;
}

void fail_always(function_name function, CUresult status) {
  require_failure(status);
  const Lock lock;
  override_of(function).always = status;
}

void shut_down() {
  const Lock lock;
  state().is_shut_down = true;
}

std::vector<std::string> modelled_functions() {
  std::vector<std::string> names;
  for (const auto& [symbol, entry] : cubind_mock::table()) {
    const cubind_mock::Export& function = entry->exported;
    if (entry->model != nullptr && function.name != nullptr && symbol == function.legacy.name) {
      names.emplace_back(function.name);
    }
  }
  return names;
}

std::vector<call> calls() {
  const Lock lock;
  std::vector<call> found;
  for (const auto& made : state().log) found.push_back(*made);
  return found;
}

std::vector<call> calls(function_name function) {
  const char* name = entry_named(function).exported.name;
  const Lock lock;
  std::vector<call> found;
  for (const auto& made : state().log) {
    if (made->function == name) found.push_back(*made);
  }
  return found;
}

std::vector<launch> launches() {
  const Lock lock;
  return state().launches;
}

void clear_log() {
  const Lock lock;
  state().log.clear();
  state().launches.clear();
}

std::vector<resource> leaks() {
  const Lock lock;
  std::map<std::uint64_t, const cubind_mock::Object*> by_age;
  for (const auto& [key, object] : state().objects) {
    if (object->label != nullptr) by_age[object->id] = object.get();
  }
  std::vector<resource> found;
  for (const auto& [id, object] : by_age) found.push_back(describe(*object));
  return found;
}

std::vector<resource> double_releases() {
  const Lock lock;
  return state().double_releases;
}

std::vector<std::string> complaints() {
  const Lock lock;
  return state().complaints;
}

const argument& call::operator[](std::string_view name) const {
  std::string known;
  for (const argument& one : arguments) {
    if (one.name == name) return one;
    known += ' ' + one.name;
  }
  detail::misuse(function + " has no parameter '" + std::string(name) + "'; it has:" + known);
}

std::string to_string(const call& made) {
  std::string text = made.function + '(';
  for (const argument& one : made.arguments) {
    text += (&one == made.arguments.data() ? "" : ", ") + one.name + '=' + one.text;
  }
  const char* status = cubind_mock::status_name(made.status);
  return text + ") -> " + (status != nullptr ? status : std::to_string(made.status));
}

std::string to_string(const resource& held) {
  return held.kind + ' ' + cubind_mock::hexadecimal(held.handle) +
         (held.bytes != 0 ? " of " + std::to_string(held.bytes) + " bytes" : "") + " from " +
         held.created_by;
}

}  // namespace mock
}  // namespace CUBIND_TOOLKIT_NAMESPACE
}  // namespace cubind
