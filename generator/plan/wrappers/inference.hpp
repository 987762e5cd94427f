// The general rules: what a parameter is for, from its type, its name and its comment's facts.
//
// A rule only fires where being wrong could not corrupt memory, or the evidence is plain. Where
// one pointer of a function is in doubt, all that no annotation covers stay as they are.
#pragma once

#include "plan/draft.hpp"

namespace cubind::plan {

/// Gives a role to every slot that has none. With `trust_pointers` false, or in doubt, pointers are
/// unclassified.
void infer_roles(const Draft& draft, const FunctionForm& form, bool trust_pointers,
                 std::vector<Slot>& slots);

/// An integer, or a pointer to one, that is called flags.
bool is_plain_flags(const Draft& draft, const Slot& slot);

}  // namespace cubind::plan
