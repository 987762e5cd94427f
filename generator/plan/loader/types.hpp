// Which types and constants a loader declares, and in which order.
#pragma once

#include "plan/loader/loader.hpp"

namespace cubind::plan {

/// One library for each of `chosen`, with only its types and constants filled in.
std::vector<LoaderLibrary> plan_loader_types(const std::vector<spec::Chosen>& chosen,
                                             const LoaderSpec& spec);

}  // namespace cubind::plan
