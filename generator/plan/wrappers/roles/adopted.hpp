// An owner that is returned for a value that the caller gave.
#pragma once

#include "plan/wrappers/fitting.hpp"

namespace cubind::plan::roles {

struct Adopted {
  static constexpr std::string_view word{};  // No annotation gives it.

  static std::string_view key() { return "adopted"; }
  static Flow flow() { return Flow::returned; }
  static void fit(Fitting& /*fitting*/) {}
};

}  // namespace cubind::plan::roles
