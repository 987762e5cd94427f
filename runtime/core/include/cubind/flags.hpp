// Bit operators for the scoped enums that are sets of flags. Two families do not mix.
#pragma once

#include <type_traits>
#include <utility>

namespace cubind {
namespace detail {

/// An enum opts in with a declaration beside it: `void enable_flags(the_enum);`.
template <class Flags>
using if_flags = decltype(enable_flags(std::declval<Flags>()), Flags());

template <class Enum>
constexpr std::underlying_type_t<Enum> bits(Enum value) noexcept {
  return static_cast<std::underlying_type_t<Enum>>(value);
}

template <class Flags>
constexpr if_flags<Flags> operator|(Flags left, Flags right) noexcept {
  return static_cast<Flags>(bits(left) | bits(right));
}
template <class Flags>
constexpr if_flags<Flags> operator&(Flags left, Flags right) noexcept {
  return static_cast<Flags>(bits(left) & bits(right));
}
template <class Flags>
constexpr if_flags<Flags> operator^(Flags left, Flags right) noexcept {
  return static_cast<Flags>(bits(left) ^ bits(right));
}
template <class Flags>
constexpr if_flags<Flags> operator~(Flags flags) noexcept {
  return static_cast<Flags>(~bits(flags));
}
template <class Flags>
constexpr if_flags<Flags>& operator|=(Flags& left, Flags right) noexcept {
  return left = left | right;
}
template <class Flags>
constexpr if_flags<Flags>& operator&=(Flags& left, Flags right) noexcept {
  return left = left & right;
}
template <class Flags>
constexpr if_flags<Flags>& operator^=(Flags& left, Flags right) noexcept {
  return left = left ^ right;
}

}  // namespace detail

/// Whether every bit of `wanted` is set in `flags`.
template <class Flags, class = detail::if_flags<Flags>>
constexpr bool has_flags(Flags flags, Flags wanted) noexcept {
  return (detail::bits(flags) & detail::bits(wanted)) == detail::bits(wanted);
}

}  // namespace cubind

// Stands in each library's namespace, so that argument-dependent lookup finds the operators.
#define CUBIND_USE_FLAG_OPERATORS     \
  using ::cubind::detail::operator|;  \
  using ::cubind::detail::operator&;  \
  using ::cubind::detail::operator^;  \
  using ::cubind::detail::operator~;  \
  using ::cubind::detail::operator|=; \
  using ::cubind::detail::operator&=; \
  using ::cubind::detail::operator^=
