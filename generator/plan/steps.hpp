// The steps of planning. steps.cpp has their order, and each stands in its subject's folder.
#pragma once

#include "plan/draft.hpp"

namespace cubind::plan {

void plan_library(Draft& draft);
void plan_enums(Draft& draft);
void plan_handles(Draft& draft);
void plan_constants(Draft& draft);
void plan_functions(Draft& draft);
void plan_status(Draft& draft);
void plan_structs(Draft& draft);
void plan_owners(Draft& draft);
void plan_wrappers(Draft& draft);
void plan_trampolines(Draft& draft);
void plan_properties(Draft& draft);
void report_unused_names(Draft& draft);
void keep_promises(Draft& draft);

}  // namespace cubind::plan
