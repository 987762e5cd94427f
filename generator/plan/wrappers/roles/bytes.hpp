// Untyped memory that the caller gives, with its size.
#pragma once

#include "plan/wrappers/fitting.hpp"

namespace cubind::plan::roles {

struct Bytes {
  static constexpr std::string_view word = "bytes";
  static constexpr std::string_view options = "count= mutable";

  std::string count;
  bool is_mutable = false;

  static Bytes read(const spec::RoleNote& note) { return {note["count"], note.has("mutable")}; }
  std::string_view key() const { return is_mutable ? "mutable_bytes" : word; }
  static Flow flow() { return Flow::given; }

  void fit(Fitting& fitting) const {
    fitting.take_pointer(is_mutable ? Access::writes : Access::reads);
    fitting.require(fitting.meaning().kind == Meaning::nothing, "a void pointer");
    fitting.require(!count.empty(), "given a count");
    fitting.size_sets(count);
  }
};

}  // namespace cubind::plan::roles
