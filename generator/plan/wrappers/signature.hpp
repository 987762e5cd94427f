// A wrapper's C++ signature: the order of its parameters, their defaults, and its results.
#pragma once

#include "plan/draft.hpp"

namespace cubind::plan {

/// Fills in `parameters`, `results` and `returns_status`. Throws Misfit.
void plan_signature(const Draft& draft, const FunctionForm& form, Wrapper& wrapper);

/// Names the result struct and its members, and records what programs may now rely on. `earlier`
/// are the wrappers of its group so far; an overload shares the struct of the one before it.
void publish_signature(Draft& draft, const FunctionForm& form, const std::vector<Wrapper>& earlier,
                       Wrapper& wrapper);

}  // namespace cubind::plan
