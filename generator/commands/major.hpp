// One major of the toolkit, taken from histories to plans.
#pragma once

#include <memory>
#include <vector>

#include "commands/project.hpp"
#include "plan/context.hpp"
#include "plan/properties/subjects.hpp"

namespace cubind::commands {

/// One library's plan, with the inputs that it refers to.
struct PlannedLibrary {
  history::History history;
  spec::Annotations annotations;
  std::vector<std::string> whole_words;
  spec::Published published;
  spec::Published others;
  spec::Published nearest;
  std::unique_ptr<plan::Context> context;
  plan::Properties properties;

  const plan::Library& plan() const { return context->plan; }
};

struct Major {
  int number = 0;
  std::vector<std::unique_ptr<PlannedLibrary>> libraries;  ///< Those that this major has.
};

/// Plans a major from its stored history, with the libraries of `release` folded in. Names that
/// `planned` would publish count as published. Throws if a published name would change.
Major plan_major(const Project& project, int number, std::vector<ir::Library> release = {},
                 const std::vector<Major>& planned = {});

/// Every stored major, and those in `release`, which may hold several releases; oldest first.
std::vector<Major> plan_all_majors(const Project& project, std::vector<ir::Library> release = {});

}  // namespace cubind::commands
