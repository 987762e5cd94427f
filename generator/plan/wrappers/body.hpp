// A wrapper's body, as a list of steps that a template only prints.
#pragma once

#include "plan/wrappers/wrapper.hpp"

namespace cubind::plan {

/// For a wrapper that has its signature.
std::vector<Step> plan_body(const Wrapper& wrapper);

}  // namespace cubind::plan
