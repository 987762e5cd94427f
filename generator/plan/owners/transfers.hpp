// Who owns what a function returns or takes. The producing function decides, never the type.
#pragma once

#include "plan/draft.hpp"

namespace cubind::plan {

/// Whether a result might be owned, though neither a rule nor its role says so.
bool is_ownership_open(const Draft& draft, const std::string& function, const Slot& slot);

/// Where the function is an owner's release function, makes its parameter one that takes owners.
/// `noted` has the annotation of each parameter, or null.
void plan_release(const Draft& draft, const std::vector<const spec::RoleNote*>& noted,
                  Wrapper& wrapper);

}  // namespace cubind::plan
