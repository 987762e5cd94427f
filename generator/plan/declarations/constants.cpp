// Typed constants, one for each macro with a constant value.
#include "plan/steps.hpp"

namespace cubind::plan {

void plan_constants(Draft& draft) {
  for (const auto& forms : by_name(draft.history.constants)) {
    const std::string& c_name = forms.front().declaration.name;
    const Meaning& oldest = draft.symbols.meaning(forms.front().declaration.type);
    const bool keeps_type = std::ranges::all_of(forms, [&](const auto& form) {
      return draft.symbols.meaning(form.declaration.type).cpp == oldest.cpp;
    });
    const bool is_pointer =
        oldest.kind == Meaning::pointer ||
        (keeps_type && std::ranges::any_of(draft.plan.handles, [&](const Handle& handle) {
           return handle.name == oldest.name && handle.kind.empty();
         }));
    const ir::Releases releases = releases_of(forms, draft.axis);
    draft.plan.constants.push_back(
        {draft.names.claim("constants", c_name, draft.naming.function(c_name), releases), c_name,
         draft.axis.guard(releases), keeps_type && !is_pointer ? oldest.cpp : ir::Type(),
         is_pointer});
  }
}

}  // namespace cubind::plan
