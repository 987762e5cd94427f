// cubind::dimensions: the extent of a grid, a block or a cluster.
#pragma once

#include <type_traits>

namespace cubind {
namespace detail {

/// A count that does not fit becomes one that every driver refuses, never a smaller one.
template <class Integer>
constexpr unsigned saturated(Integer count) noexcept {
  // A negative count is a large one here.
  const auto wide = static_cast<unsigned long long>(count);
  return wide > ~0U ? ~0U : static_cast<unsigned>(wide);
}

}  // namespace detail

/// From a count, from `{x, y}` or `{x, y, z}`, or from anything with those members, such as dim3.
struct dimensions {
  unsigned x = 1;
  unsigned y = 1;
  unsigned z = 1;

  constexpr dimensions() noexcept = default;

  template <class X, class Y = unsigned, class Z = unsigned,
            std::enable_if_t<std::is_convertible_v<X, unsigned> && !std::is_floating_point_v<X> &&
                                 !std::is_floating_point_v<Y> && !std::is_floating_point_v<Z>,
                             int> = 0>
  constexpr dimensions(X width, Y height = 1, Z depth = 1) noexcept
      : x(detail::saturated(width)), y(detail::saturated(height)), z(detail::saturated(depth)) {}

  template <class Other, class = decltype(Other::x), class = decltype(Other::y),
            class = decltype(Other::z)>
  constexpr dimensions(const Other& other) noexcept : dimensions(other.x, other.y, other.z) {}

  friend constexpr bool operator==(dimensions left, dimensions right) noexcept {
    return left.x == right.x && left.y == right.y && left.z == right.z;
  }
  friend constexpr bool operator!=(dimensions left, dimensions right) noexcept {
    return !(left == right);
  }
};

}  // namespace cubind
