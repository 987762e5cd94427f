// The data that templates see: a plan as JSON. docs/templates.md describes it.
#pragma once

#include <nlohmann/json.hpp>

#include "plan/plan.hpp"
#include "render/spelling.hpp"

/// Inside the namespace of `Type`: lets it convert to JSON, each listed member under its own name.
#define CUBIND_EXPOSE(Type, ...)                                                      \
  inline void to_json(nlohmann::json& nlohmann_json_j, const Type& nlohmann_json_t) { \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))          \
  }

namespace cubind::render {

/// What the templates of a whole tree see of each library: no declarations.
nlohmann::json summary_data(const plan::Library& library);

/// The summary, and every declaration but the wrappers.
nlohmann::json library_data(const plan::Library& library, const Spelling& spelling);

nlohmann::json group_data(const plan::Group& group, const Spelling& spelling);

nlohmann::json trampoline_summary(const plan::Trampoline& trampoline);
/// `functions` is the data of the library's raw functions.
nlohmann::json trampolines_data(const plan::Library& library, const nlohmann::json& functions,
                                const Spelling& spelling);

}  // namespace cubind::render
