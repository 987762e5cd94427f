#include <cubind/detail/function.hpp>

#include "platform.hpp"

namespace cubind::detail {

lookup find(const symbol& wanted) noexcept {
  library& owner = *wanted.owner;
  void* handle = load_acquire(owner.handle);
  if (handle == nullptr) {
    // Threads that race here all get the same handle. A failure is not remembered, since the
    // program may yet load the library by its full path.
    handle = open_library(owner, nullptr);
    if (handle == nullptr) return {nullptr, owner.missing_library, false};
    store_release(owner.stand_in_has, reinterpret_cast<int (*)(const char*)>(
                                          find_symbol(handle, "cubind_stand_in_has")));
    store_release(owner.handle, handle);
  }
  const auto stand_in_has = load_acquire(owner.stand_in_has);
  void* address = stand_in_has == nullptr || stand_in_has(wanted.exported) != 0
                      ? find_symbol(handle, wanted.exported)
                      : nullptr;
  return {address, owner.missing_function, address != nullptr && stand_in_has == nullptr};
}

lookup bind(symbol& wanted, void* slot) noexcept {
  const lookup found = find(wanted);
  if (found.lasting) {
#if defined(__GNUC__) || defined(__clang__)
    using any_pointer __attribute__((may_alias)) = void*;
    __atomic_store_n(static_cast<any_pointer*>(slot), found.address, __ATOMIC_RELEASE);
#else
    store_release(*static_cast<void**>(slot), found.address);
#endif
    store_release(wanted.bound, true);
  }
  return found;
}

}  // namespace cubind::detail
