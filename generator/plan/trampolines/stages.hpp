// Reads specs/trampolines/<library>.json, and plans the names in it that a major lacks.
#pragma once

#include "plan/context.hpp"
#include "support/json.hpp"

namespace cubind::plan {

/// Runs after the wrappers are planned.
void plan_trampolines(Context& context, const Node& spec);

}  // namespace cubind::plan
