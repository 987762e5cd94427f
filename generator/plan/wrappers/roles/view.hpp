// A returned array that the library keeps.
#pragma once

#include "plan/wrappers/fitting.hpp"

namespace cubind::plan::roles {

struct View {
  static constexpr std::string_view word = "view";
  static constexpr std::string_view options = "count= name=";

  std::string count;

  static View read(const spec::RoleNote& note) { return {note["count"]}; }
  static std::string_view key() { return word; }
  static Flow flow() { return Flow::returned; }

  void fit(Fitting& fitting) const {
    fitting.take_view();
    fitting.require(!count.empty(), "given a count");
    const Shape& counter = fitting.wrapper_sets(count, "0");
    Fitting::require(counter.by_address, counter, "a pointer");
    fitting.borrow();
  }
};

}  // namespace cubind::plan::roles
