// Two releases of the project's libraries, compared: what `diff`, `update` and `generate` share.
#pragma once

#include "commands/major.hpp"
#include "report/reports.hpp"
#include "support/output.hpp"

namespace cubind::commands {

/// The libraries of one release.
using Snapshot = std::vector<ir::Library>;

/// Every release that specs/ir holds of some library of the project, ascending.
std::vector<ir::Release> stored_releases(const Project& project);

/// The histories of one major, for those libraries of the project that it has.
std::vector<history::History> stored_histories(const Project& project, int major);

/// Empty if no history has the release.
Snapshot snapshot_of(const std::vector<history::History>& histories, ir::Release release);

/// The newest stored release that is older than `release`; empty if there is none.
Snapshot snapshot_before(const Project& project, ir::Release release);

/// Neither side may be empty.
report::DiffReport compare(const Project& project, const Snapshot& before, const Snapshot& after);

/// Adds the page that leads to this major, if specs/ir holds an older one.
void add_migration_page(const Project& project, const render::Engine& engine, const Major& major,
                        Files& files);

}  // namespace cubind::commands
