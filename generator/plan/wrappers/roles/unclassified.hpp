// A parameter that stays as in C because no rule is sure of it. It is reported for review.
#pragma once

#include "plan/wrappers/fitting.hpp"

namespace cubind::plan::roles {

struct Unclassified {
  static constexpr std::string_view word{};  // No annotation gives it.

  static std::string_view key() { return "unclassified"; }
  static Flow flow() { return Flow::as_in_c; }
  static void fit(Fitting& fitting) { fitting.take_value(); }
};

}  // namespace cubind::plan::roles
