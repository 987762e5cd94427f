// What a release function's wrapper takes: a handle, and never an owner that still holds it.
#pragma once

#include "plan/wrappers/fitting.hpp"

namespace cubind::plan::roles {

struct Released {
  static constexpr std::string_view word{};  // No annotation gives it.

  bool is_in_place = false;  ///< The C function takes its address.
  Words owners;

  std::string_view key() const { return is_in_place ? "released_in_place" : "released"; }
  static Flow flow() { return Flow::given; }
  static void fit(Fitting& /*fitting*/) {}
};

}  // namespace cubind::plan::roles
