// The general rules: what a parameter is for, from its type, its name and its comment's facts.
//
// A rule only fires where being wrong could not corrupt memory, or the evidence is plain. Where
// one pointer of a function is in doubt, all that no annotation covers stay as they are.
#pragma once

#include "plan/context.hpp"

namespace cubind::plan {

using Role = spec::RoleNote;

/// One for each C parameter; an empty kind means that nothing has been said of it.
using Roles = std::vector<Role>;

/// Gives a role to every parameter that has none and is not another's count. With
/// `trust_pointers` false, or in doubt, a pointer gets the role "unclassified".
void apply_rules(const Context& context, const FunctionForm& form, bool trust_pointers,
                 Roles& roles);

/// An integer, or a pointer to one, that is called flags.
bool is_plain_flags(const Context& context, const ir::Parameter& parameter);

}  // namespace cubind::plan
