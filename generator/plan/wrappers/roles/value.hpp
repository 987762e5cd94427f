// A value that is passed as it is, or converted: a number, an enum, a handle, a `void*`.
#pragma once

#include "plan/wrappers/fitting.hpp"

namespace cubind::plan::roles {

struct Value {
  static constexpr std::string_view word = "value";
  static constexpr std::string_view options = "type= default= required owner= with=";

  std::string type;
  std::string default_value;
  bool is_required = false;
  Ownership ownership;

  static Value read(const spec::RoleNote& note) {
    return {note["type"], note["default"], note.has("required"), {note["owner"], note["with"]}};
  }
  static std::string_view key() { return word; }
  static Flow flow() { return Flow::as_in_c; }

  void fit(Fitting& fitting) const {
    fitting.take_value();
    fitting.default_to(default_value);
    const bool is_flags = fitting.retype(type);
    if (is_flags && !is_required && !fitting.slot.default_value) fitting.default_to("0");
    if (!ownership.owner.empty()) fitting.adopt(ownership);
  }
};

}  // namespace cubind::plan::roles
