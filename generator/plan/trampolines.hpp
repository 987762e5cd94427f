// Reads specs/trampolines/<library>.json, and plans the names in it that a major lacks.
#pragma once

#include "ir/document.hpp"
#include "plan/context.hpp"

namespace cubind::plan {

/// Runs after the wrappers are planned.
void plan_trampolines(Context& context, const ir::Node& spec);

}  // namespace cubind::plan
