// Trampolines as templates see them: each with the declarations of its target.
#include "render/data.hpp"
#include "support/text.hpp"

namespace cubind::plan {
CUBIND_EXPOSE(TrampolineStage, kind, guard)
CUBIND_EXPOSE(Trampoline, name, c_name, target, c_target, is_alias, per_mode, deprecated, notice,
              removed, stages, forwards, is_written)
}  // namespace cubind::plan

namespace cubind::render {

using nlohmann::json;

json trampoline_summary(const plan::Trampoline& trampoline) { return trampoline; }

json trampolines_data(const plan::Library& library, const json& functions,
                      const Spelling& spelling) {
  json all = json::array();
  for (const auto& trampoline : library.trampolines) {
    json data = trampoline;
    json& raw = data["functions"] = json::array();
    for (const auto& function : functions) {
      if (function["c_name"] != trampoline.c_target) continue;
      raw.push_back(function);
      if (trampoline.is_written) raw.back()["parameter_list"] = join(trampoline.parameters, ", ");
    }
    plan::Group targets;
    for (const auto& group : library.groups) {
      for (const auto& wrapper : group.wrappers) {
        if (wrapper.name == trampoline.target && !trampoline.is_written) {
          targets.wrappers.push_back(wrapper);
        }
      }
    }
    data["wrappers"] = group_data(targets, spelling)["wrappers"];
    all.push_back(std::move(data));
  }
  return all;
}

}  // namespace cubind::render
