// A parameter that stays as in C on purpose, since its type depends on another argument.
#pragma once

#include "plan/wrappers/fitting.hpp"

namespace cubind::plan::roles {

struct Untyped {
  static constexpr std::string_view word = "untyped";
  static constexpr std::string_view options = "default=";

  std::string default_value;

  static Untyped read(const spec::RoleNote& note) { return {note["default"]}; }
  static std::string_view key() { return word; }
  static Flow flow() { return Flow::as_in_c; }

  void fit(Fitting& fitting) const {
    fitting.take_value();
    fitting.default_to(default_value);
  }
};

}  // namespace cubind::plan::roles
