// A toolkit release number, such as 12.9.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace cubind::ir {

struct Release {
  int major = 0;
  int minor = 0;

  /// Reads "12.9"; anything else gives nothing.
  static std::optional<Release> parse(std::string_view text);
  /// From the encoding of the toolkit's version macros: 12090 is 12.9.
  static Release from_number(int number) { return {number / 1000, number % 1000 / 10}; }

  int number() const { return major * 1000 + minor * 10; }
  std::string text() const { return std::to_string(major) + "." + std::to_string(minor); }
  auto operator<=>(const Release&) const = default;
};

}  // namespace cubind::ir
