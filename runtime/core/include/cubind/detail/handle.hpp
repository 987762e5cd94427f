// The base of every typed reference.
#pragma once

#include <cstddef>
#include <cubind/stream_protocol.hpp>
#include <cubind/unique.hpp>
#include <type_traits>

namespace cubind::detail {

/// Handles with the same base are the same object, so they convert between libraries. For a
/// pointer the C type decides that; integers need a `Kind` to tell them apart.
template <class Native, class Kind = void>
class basic_handle {
  template <class Held>
  using if_same_object = std::enable_if_t<std::is_base_of_v<basic_handle, Held>, int>;

 public:
  using native_type = Native;

  constexpr basic_handle() noexcept = default;
  constexpr explicit basic_handle(Native native) noexcept : native_(native) {}

  template <class Held, class Release, if_same_object<Held> = 0>
  constexpr basic_handle(const unique<Held, Release>& owner) noexcept : native_(owner.native()) {}
  template <class Held, class Release, if_same_object<Held> = 0>
  basic_handle(const unique<Held, Release>&& would_dangle_so_keep_it_in_a_variable) = delete;

  constexpr Native native() const noexcept { return native_; }

  friend constexpr bool operator==(basic_handle left, basic_handle right) noexcept {
    return left.native_ == right.native_;
  }
  friend constexpr bool operator!=(basic_handle left, basic_handle right) noexcept {
    return left.native_ != right.native_;
  }
  friend bool operator<(basic_handle left, basic_handle right) noexcept {
    return left.bits() < right.bits();
  }

 private:
  friend struct handle_hash;

  std::size_t bits() const noexcept {
    if constexpr (std::is_pointer_v<Native>) {
      return reinterpret_cast<std::size_t>(native_);
    } else {
      return static_cast<std::size_t>(native_);
    }
  }

  Native native_{};
};

struct handle_hash {
  template <class Native, class Kind>
  std::size_t operator()(basic_handle<Native, Kind> held) const noexcept {
    return held.bits();
  }
};

template <class T, class = void>
inline constexpr bool is_handle_or_owner = false;
template <class T>
inline constexpr bool is_handle_or_owner<
    T, std::enable_if_t<std::is_base_of_v<basic_handle<typename T::native_type>, T>>> = true;
template <class Held, class Release>
inline constexpr bool is_handle_or_owner<unique<Held, Release>> = true;

/// Our own streams and owners convert as handles do, which refuses an owner that is about to end.
template <class T>
using if_foreign_stream = std::enable_if_t<!is_handle_or_owner<bare<T>> && offers_stream<T>, int>;

}  // namespace cubind::detail
