#include "ir/release.hpp"

#include <algorithm>

namespace cubind::ir {
namespace {

std::optional<int> two_digits(std::string_view text) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  if (text.empty() || text.size() > 2 || !std::all_of(text.begin(), text.end(), is_digit)) {
    return std::nullopt;
  }
  return std::stoi(std::string(text));
}

}  // namespace

std::optional<Release> Release::parse(std::string_view text) {
  const auto dot = text.find('.');
  if (dot == std::string_view::npos) return std::nullopt;
  const auto major = two_digits(text.substr(0, dot));
  const auto minor = two_digits(text.substr(dot + 1));
  if (!major || !minor) return std::nullopt;
  return Release{*major, *minor};
}

}  // namespace cubind::ir
