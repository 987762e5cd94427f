// One major of the toolkit, taken from specs to plans.
#pragma once

#include "plan/plan.hpp"
#include "spec/specs.hpp"

namespace cubind::commands {

struct Major {
  int number = 0;
  std::vector<spec::LibrarySource> sources;  ///< Of the libraries that this major has.
  std::vector<plan::Library> plans;          ///< One for each source.
};

/// Plans a major from its stored history, with `arriving` folded in. Names that `planned` would
/// publish count as published. Throws if a published name would change.
Major plan_major(const spec::Specs& specs, int number, std::vector<ir::Library> arriving = {},
                 const std::vector<Major>& planned = {});

/// Every stored major, and those in `arriving`, which may hold several releases; oldest first.
std::vector<Major> plan_all_majors(const spec::Specs& specs,
                                   std::vector<ir::Library> arriving = {});

}  // namespace cubind::commands
