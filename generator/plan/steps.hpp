// Planning, step by step. Each step reads what the earlier ones left in the context.
#pragma once

#include <memory>

#include "plan/context.hpp"

namespace cubind::plan {

/// Runs every step. The result refers to the inputs, and serves libraries that depend on this one.
std::unique_ptr<Context> plan_library(Inputs inputs);

void plan_enums(Context& context);
void plan_handles(Context& context);
void plan_constants(Context& context);
void plan_functions(Context& context);
void plan_status(Context& context);
void plan_owners(Context& context);
void plan_wrappers(Context& context);

}  // namespace cubind::plan
