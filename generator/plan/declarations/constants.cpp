// Typed constants, one for each macro with a constant value.
#include "plan/steps.hpp"

namespace cubind::plan {

void plan_constants(Context& context) {
  struct Merged {
    Releases releases;
    Type type;
  };
  std::map<std::string, Merged> merged;
  for (const auto& [constant, range] : context.inputs.history.constants) {
    const Type type = context.type_of(constant.type);
    const auto [entry, is_new] = merged.try_emplace(constant.name, Merged{{}, type});
    entry->second.releases |= context.releases(range);
    if (!is_new && entry->second.type.cpp != type.cpp) entry->second.type.cpp.clear();
  }
  for (const auto& [c_name, entry] : merged) {
    bool is_pointer = entry.type.kind == Type::pointer;
    for (const auto& handle : context.plan.handles) {
      is_pointer |= context.qualified(handle.name) == entry.type.cpp && handle.kind.empty();
    }
    context.plan.constants.push_back(
        {context.claim("constants", c_name, context.naming.function(c_name), entry.releases),
         c_name, context.guard(entry.releases), is_pointer ? "" : entry.type.cpp, is_pointer});
  }
}

}  // namespace cubind::plan
