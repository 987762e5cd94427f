// One object that the function reads.
#pragma once

#include "plan/wrappers/fitting.hpp"

namespace cubind::plan::roles {

struct In {
  static constexpr std::string_view word = "in";
  static constexpr std::string_view options = "optional";

  bool is_optional = false;

  static In read(const spec::RoleNote& note) { return {note.has("optional")}; }
  std::string_view key() const { return is_optional ? "optional_in" : word; }
  static Flow flow() { return Flow::given; }

  void fit(Fitting& fitting) const {
    fitting.take_one(Access::reads);
    if (is_optional) fitting.make_optional();
  }
};

}  // namespace cubind::plan::roles
