// One object that the function reads and writes.
#pragma once

#include "plan/wrappers/fitting.hpp"

namespace cubind::plan::roles {

struct Inout {
  static constexpr std::string_view word = "inout";
  static constexpr std::string_view options = "optional";

  bool is_optional = false;

  static Inout read(const spec::RoleNote& note) { return {note.has("optional")}; }
  std::string_view key() const { return is_optional ? "optional_inout" : word; }
  static Flow flow() { return Flow::given; }

  void fit(Fitting& fitting) const {
    fitting.take_one(Access::writes);
    if (is_optional) fitting.make_optional();
  }
};

}  // namespace cubind::plan::roles
