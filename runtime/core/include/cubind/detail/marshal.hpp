// What generated wrappers use to turn C++ arguments into C ones, and C outputs back.
#pragma once

#include <cstddef>
#include <cstring>
#include <cubind/detail/abi.hpp>
#include <cubind/span.hpp>
#include <string>
#include <type_traits>

namespace cubind::detail {

/// Views handles or scoped enums as their C values, and drops the const that a C header forgot.
template <class Pointer, class T>
Pointer as(const T* pointer) noexcept {
  using target = std::remove_pointer_t<Pointer>;
  if constexpr (!std::is_void_v<target> && !std::is_void_v<T>) {
    static_assert(sizeof(target) == sizeof(T) && alignof(target) == alignof(T));  // NOLINT
  }
  return static_cast<Pointer>(const_cast<void*>(static_cast<const void*>(pointer)));
}

/// The C APIs tell "no array" by a null pointer, which an empty range need not have.
template <class Range>
auto data_or_null(Range& range) noexcept -> decltype(range.data()) {
  return range.empty() ? nullptr : range.data();
}

/// A count as a size. A negative one, which the library will refuse, is none.
template <class Count>
std::size_t length(Count count) noexcept {
  return count > 0 ? static_cast<std::size_t>(count) : 0;
}

/// An array that the library owns.
template <class T, class Count>
span<const T> view(const void* data, Count count) noexcept {
  return {static_cast<const T*>(data), data != nullptr ? length(count) : 0};
}

/// How often a wrapper fetches a list that keeps outgrowing its buffer, before it fails.
inline constexpr int most_attempts = 8;

/// More than was asked for: the list may grow again, and NVML can refuse an empty buffer for an
/// empty list.
template <class Count>
void add_room(Count& count) noexcept {
  count = static_cast<Count>(2 * length(count) + 64);
}

/// Keeps what the library filled in, which is never more than there was room for.
template <class Vector, class Count>
void keep_first(Vector& items, Count count) {
  if (length(count) < items.size()) items.resize(length(count));
}

inline void cut_at_nul(std::string& text) { text.resize(std::strlen(text.c_str())); }

CUBIND_ABI_OF_STRING inline std::string copy_text(const char* text) {
  return text != nullptr ? text : "";
}

}  // namespace cubind::detail
