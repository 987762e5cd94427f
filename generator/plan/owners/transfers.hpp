// Who owns what a function returns. The producing function decides, never the type.
#pragma once

#include "plan/wrappers/inference.hpp"

namespace cubind::plan {

/// Gives an argument the owner that its role names, or that the rule for creating functions finds.
/// Throws Misfit.
void plan_ownership(const Context& context, const FunctionForm& form, const Role& role,
                    Argument& argument, Wrapper& wrapper);

/// Whether a result might be owned, though neither a rule nor its role says so.
bool is_ownership_open(const Context& context, const FunctionForm& form, const Role& role,
                       const Argument& argument);

/// Where the function is an owner's release function, makes its parameter one that takes owners.
void plan_release(const Context& context, const Roles& noted, Wrapper& wrapper);

}  // namespace cubind::plan
