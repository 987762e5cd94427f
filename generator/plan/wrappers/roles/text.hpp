// A returned string, written into a buffer whose size the wrapper chooses.
#pragma once

#include "plan/wrappers/fitting.hpp"

namespace cubind::plan::roles {

struct Text {
  static constexpr std::string_view word = "text";
  static constexpr std::string_view options = "count= length=";

  std::string count;
  std::string length;

  static Text read(const spec::RoleNote& note) { return {note["count"], note["length"]}; }
  static std::string_view key() { return word; }
  static Flow flow() { return Flow::returned; }

  void fit(Fitting& fitting) const {
    fitting.take_room();
    fitting.require(fitting.slot.element == ir::builtin::char_type, "a char buffer");
    fitting.require(!length.empty(), "given a length=");
    fitting.slot.length = fitting.expression(length);
    if (!count.empty()) fitting.wrapper_sets(count, fitting.expression(length));
  }
};

}  // namespace cubind::plan::roles
