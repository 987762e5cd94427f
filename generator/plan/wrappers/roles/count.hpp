// The parameter that another names with `count=`. The role of that one fits it.
#pragma once

#include "plan/wrappers/fitting.hpp"

namespace cubind::plan::roles {

struct Count {
  static constexpr std::string_view word{};  // No annotation gives it.

  enum Source { caller, array, wrapper };
  Source source = caller;

  std::string_view key() const {
    return source == caller ? "count_given" : (source == array ? "count_of" : "count");
  }
  Flow flow() const { return source == caller ? Flow::given : Flow::internal; }
  static void fit(Fitting& /*fitting*/) {}
};

}  // namespace cubind::plan::roles
