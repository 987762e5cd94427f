// Text that ends in NUL, and that the function reads.
#pragma once

#include "plan/wrappers/fitting.hpp"

namespace cubind::plan::roles {

struct String {
  static constexpr std::string_view word = "string";
  static constexpr std::string_view options = "optional";

  bool is_optional = false;

  static String read(const spec::RoleNote& note) { return {note.has("optional")}; }
  static std::string_view key() { return word; }
  static Flow flow() { return Flow::given; }

  void fit(Fitting& fitting) const {
    fitting.take_value();
    fitting.require(fitting.is_text(fitting.slot.c_type), "text");
    if (is_optional) fitting.make_optional();
  }
};

}  // namespace cubind::plan::roles
