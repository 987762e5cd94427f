// Where a command prints.
#pragma once

#include <cstdio>

#include "support/output.hpp"
#include "support/text.hpp"

namespace cubind::commands {

struct Console {
  std::FILE* out = stdout;
  std::FILE* err = stderr;

  /// Prints to `out` and flushes it. Throws InputError if this, or anything before it, was lost.
  void report(std::string_view text) const;
  void notices(const Words& texts) const;
  /// Names each file that writing would change; false if there is none.
  bool differences(const std::vector<Output>& outputs) const;
};

}  // namespace cubind::commands
