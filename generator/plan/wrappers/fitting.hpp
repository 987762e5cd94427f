// From the roles of a function's parameters to the arguments of its wrapper.
#pragma once

#include <stdexcept>

#include "plan/wrappers/inference.hpp"

namespace cubind::plan {

/// A role does not fit the signature that it was written for. The message says how.
class Misfit : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Fills in `arguments`, `probe`, `per_mode` and what is known of ownership. Throws Misfit.
void apply_roles(const Context& context, const FunctionForm& form, const Roles& roles,
                 Wrapper& wrapper);

}  // namespace cubind::plan
