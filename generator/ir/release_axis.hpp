// The releases of one library within one major, and how the preprocessor tells them apart.
#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <vector>

#include "ir/release.hpp"

namespace cubind::ir {

/// Some of an axis's releases, by their minor.
using Releases = std::bitset<100>;

struct ReleaseAxis {
  std::string header;
  std::string macro;  ///< Which that header defines.
  Encoding encoding;
  std::vector<Release> known;  ///< Ascending, and never empty.

  int major() const { return known.front().major; }
  int number(Release release) const { return encoding.number(release); }

  Releases all() const { return within({known.front(), {}}); }
  Releases within(const Range& range) const;
  static bool has(Releases releases, Release release);
  Release first(Releases releases) const;
  /// From the first of them to the first release after them all.
  Range range(Releases releases) const;

  // Conditions for `#if`; "1" holds in every release.
  std::string from(Release release) const;
  std::string before(Release release) const;
  std::string guard(Releases releases) const { return guard(releases, all()); }
  /// For text that already stands under the guard of `outer`.
  std::string guard(Releases releases, Releases outer) const;
};

}  // namespace cubind::ir
