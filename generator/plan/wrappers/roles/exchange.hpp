// One value that goes in, and comes back as the result.
#pragma once

#include "plan/wrappers/fitting.hpp"

namespace cubind::plan::roles {

struct Exchange {
  static constexpr std::string_view word = "exchange";
  static constexpr std::string_view options = "";

  static Exchange read(const spec::RoleNote& /*note*/) { return {}; }
  static std::string_view key() { return word; }
  static Flow flow() { return Flow::given_and_returned; }

  static void fit(Fitting& fitting) {
    fitting.take_one(Access::writes);
    fitting.slot.needs_cast = false;  // The wrapper holds a C value, and converts it afterwards.
  }
};

}  // namespace cubind::plan::roles
