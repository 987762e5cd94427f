// Parameter types that stand in for C pointers. Each borrows its argument for one call.
#pragma once

#include <cstddef>
#include <optional>
#include <type_traits>
#include <utility>

namespace cubind {

/// Text that ends in NUL: a literal, a `const char*` or a `std::string`.
class c_string {
 public:
  constexpr c_string() noexcept = default;
  constexpr c_string(const char* text) noexcept : text_(text) {}
  constexpr c_string(std::nullopt_t /*none*/) noexcept {}

  template <
      class String,
      std::enable_if_t<std::is_same_v<const char*, decltype(std::declval<const String&>().c_str())>,
                       int> = 0>
  constexpr c_string(const String& text) noexcept : text_(text.c_str()) {}

  constexpr const char* c_str() const noexcept { return text_; }

 private:
  const char* text_ = nullptr;
};

/// A pointer that may be null: pass an object, its address, a `std::optional`, or nothing.
template <class T>
class optional_ref {
 public:
  constexpr optional_ref() noexcept = default;
  constexpr optional_ref(std::nullopt_t /*none*/) noexcept {}
  constexpr optional_ref(T& object) noexcept : object_(&object) {}
  constexpr optional_ref(T* object) noexcept : object_(object) {}

  template <class U, std::enable_if_t<std::is_same_v<const U, T>, int> = 0>
  constexpr optional_ref(const std::optional<U>& object) noexcept
      : object_(object ? &*object : nullptr) {}

  constexpr T* get() const noexcept { return object_; }
  constexpr T* operator->() const noexcept { return object_; }
  constexpr explicit operator bool() const noexcept { return object_ != nullptr; }

 private:
  T* object_ = nullptr;
};

/// One of NVIDIA's structs with every byte zero. `= {}` clears only a union's first member, and
/// does not compile where a member of a union has a constructor.
template <class Record>
Record zeroed() noexcept {
  static_assert(std::is_trivially_copyable_v<Record>);
  union storage {
    unsigned char bytes[sizeof(Record)];
    Record record;
  };
  return storage{{}}.record;
}

}  // namespace cubind
