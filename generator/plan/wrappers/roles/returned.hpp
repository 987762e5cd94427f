// What a C function returns in place of a status.
#pragma once

#include "plan/wrappers/fitting.hpp"

namespace cubind::plan::roles {

struct Returned {
  static constexpr std::string_view word{};  // No annotation gives it.

  static std::string_view key() { return "returned"; }
  static Flow flow() { return Flow::returned; }
  static void fit(Fitting& /*fitting*/) {}
};

}  // namespace cubind::plan::roles
