// Flags that must be zero, and so may be left out.
#pragma once

#include "plan/wrappers/fitting.hpp"

namespace cubind::plan::roles {

struct Reserved {
  static constexpr std::string_view word = "reserved";
  static constexpr std::string_view options = "";

  static Reserved read(const spec::RoleNote& /*note*/) { return {}; }
  static std::string_view key() { return word; }
  static Flow flow() { return Flow::as_in_c; }

  static void fit(Fitting& fitting) {
    fitting.default_to("0");
    fitting.take_value();
    fitting.require(fitting.meaning().kind == Meaning::integer, "an integer");
  }
};

}  // namespace cubind::plan::roles
