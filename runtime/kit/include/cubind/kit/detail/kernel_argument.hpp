// What a launch's argument becomes on its way to a kernel, for the driver and the runtime alike.
#pragma once

#include <cstddef>
#include <cubind/detail/handle.hpp>
#include <cubind/unique.hpp>
#include <type_traits>

namespace cubind::detail {

template <class>
inline constexpr bool never = false;

/// The base of an array, by which the runtime's launch knows one without including the driver.
struct typed_device_memory {};

template <class T>
inline constexpr bool is_unique = false;
template <class Held, class Release>
inline constexpr bool is_unique<unique<Held, Release>> = true;

namespace kinds {
struct device_ptr;
}  // namespace kinds

template <class Native, class Kind>
std::true_type derives_from_handle(const basic_handle<Native, Kind>*);
std::false_type derives_from_handle(...);

template <class T>
inline constexpr bool is_typed_handle =
    decltype(detail::derives_from_handle(std::declval<T*>()))::value;

template <class T>
inline constexpr bool is_device_ptr =
    std::is_base_of_v<basic_handle<unsigned long long, kinds::device_ptr>, T>;

// By overloads, which unlike traits accept a pointer to an incomplete type.
std::true_type holds_memory(const volatile typed_device_memory*);
template <class Held, class Release>
std::true_type holds_memory(const volatile unique<Held, Release>*);
std::true_type holds_memory(const volatile basic_handle<unsigned long long, kinds::device_ptr>*);
std::false_type holds_memory(...);

/// `&argument` is the habit of the C launch. A base that is private fails the call, so counts too.
template <class T, class = void>
inline constexpr bool points_to_memory_holder = std::is_pointer_v<T>;
template <class T>
inline constexpr bool points_to_memory_holder<
    T, std::enable_if_t<std::is_pointer_v<T> &&
                        !decltype(detail::holds_memory(std::declval<T>()))::value>> = false;

/// An array gives its address, and an owner what it holds. Anything else stays as it is.
template <class T>
decltype(auto) unwrap_argument(T& argument) noexcept {
  using plain = std::remove_cv_t<T>;
  static_assert(
      !points_to_memory_holder<plain>,
      "this is the host address of an array, an owner or a device_ptr; pass it without &");
  if constexpr (std::is_base_of_v<typed_device_memory, plain>) {
    return argument.device_data();
  } else if constexpr (is_unique<plain>) {
    return argument.get();
  } else if constexpr (std::is_null_pointer_v<plain>) {
    return static_cast<void*>(nullptr);  // The bytes of a nullptr_t need not be zero.
  } else {
    return (argument);
  }
}

/// Where the driver copies an argument from.
template <class T>
void* argument_address(const T& value) noexcept {
  static_assert(std::is_trivially_copyable_v<T>,
                "a kernel's arguments are copied as bytes, so each must be trivially copyable; to "
                "pass a container's elements, put them in a cubind::driver::array");
  static_assert(!std::is_array_v<T>,
                "a C array is neither a device pointer nor a value; put its elements in a "
                "cubind::driver::array, or wrap it in a struct to pass it by value");
  return const_cast<void*>(static_cast<const volatile void*>(__builtin_addressof(value)));
}

}  // namespace cubind::detail
