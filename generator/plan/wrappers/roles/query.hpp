// A returned array whose length a first call gives.
#pragma once

#include "plan/wrappers/fitting.hpp"

namespace cubind::plan::roles {

struct Query {
  static constexpr std::string_view word = "query";
  static constexpr std::string_view options = "count= size= name= too_small= optional text";

  std::string count;
  std::string size_function;
  std::string too_small;
  bool is_optional = false;  ///< It fills a vector of the caller's, if there is one.
  bool is_text = false;

  static Query read(const spec::RoleNote& note) {
    return {note["count"], note["size"], note["too_small"], note.has("optional"), note.has("text")};
  }
  std::string_view key() const {
    return is_optional ? "optional_query" : (is_text ? "query_text" : word);
  }
  Flow flow() const { return is_optional ? Flow::given : Flow::returned; }

  void fit(Fitting& fitting) const {
    fitting.take_room();
    fitting.require(!is_text || fitting.slot.element == ir::builtin::char_type, "a char buffer");
    fitting.probe_sets(count, size_function, too_small);
    fitting.slot.allocates = !is_optional;
    if (is_optional) fitting.make_optional();
    if (fitting.slot.conversion == Conversion::handle) fitting.borrow();
  }
};

}  // namespace cubind::plan::roles
