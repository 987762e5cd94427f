// What an owner passes to its release function.
#pragma once

#include "plan/wrappers/fitting.hpp"

namespace cubind::plan::roles {

struct Held {
  static constexpr std::string_view word{};  // No annotation gives it.

  bool is_in_place = false;  ///< The C function takes its address.

  std::string_view key() const { return is_in_place ? "held_in_place" : "held"; }
  static Flow flow() { return Flow::internal; }
  static void fit(Fitting& /*fitting*/) {}
};

}  // namespace cubind::plan::roles
