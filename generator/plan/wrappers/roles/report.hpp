// An output that matters when the call fails, so that it cannot be a result.
#pragma once

#include "plan/wrappers/fitting.hpp"

namespace cubind::plan::roles {

struct Report {
  static constexpr std::string_view word = "report";
  static constexpr std::string_view options = "";

  static Report read(const spec::RoleNote& /*note*/) { return {}; }
  static std::string_view key() { return word; }
  static Flow flow() { return Flow::given; }

  static void fit(Fitting& fitting) {
    fitting.take_one(Access::writes);
    fitting.make_optional();
  }
};

}  // namespace cubind::plan::roles
