// An array that the caller gives.
#pragma once

#include "plan/wrappers/fitting.hpp"

namespace cubind::plan::roles {

struct Span {
  static constexpr std::string_view word = "span";
  static constexpr std::string_view options = "count= length= optional mutable";

  std::string count;
  std::string length;
  bool is_optional = false;
  bool is_mutable = false;
  bool may_be_absent = false;  ///< It may be empty though its count is not zero.

  static Span read(const spec::RoleNote& note) {
    return {note["count"], note["length"], note.has("optional"), note.has("mutable")};
  }
  std::string_view key() const {
    if (may_be_absent) return is_mutable ? "optional_mutable_span" : "optional_span";
    return is_mutable ? "mutable_span" : word;
  }
  static Flow flow() { return Flow::given; }

  void fit(Fitting& fitting) {
    fitting.take_pointer(is_mutable ? Access::writes : Access::reads);
    fitting.require(fitting.meaning().kind != Meaning::nothing, "typed");
    if (is_optional) fitting.make_optional();
    if (count.empty()) {
      fitting.require(!length.empty(), "given a count= or a length=");
      fitting.slot.length = fitting.expression(length);
      fitting.slot.checks_length = true;
    } else {
      may_be_absent = is_optional && fitting.has_required_span(count);
      fitting.size_sets(count, may_be_absent);
    }
  }
};

}  // namespace cubind::plan::roles
