// What a run writes, and what it says about that.
#pragma once

#include "commands/major.hpp"
#include "commands/project.hpp"

namespace cubind::commands {

/// One tree for each major, as `out/ctkN`.
std::vector<Output> tree_outputs(const Project& project, const render::Engine& engine,
                                 const std::vector<Major>& majors, const std::filesystem::path& out,
                                 const parse::Comments& comments = {});

/// What `out` needs beside the trees to stand alone.
Output bundle_output(const Project& project, const std::filesystem::path& out);

/// A table of what was bound.
void print_summary(std::FILE* to, const std::vector<Major>& majors);

/// Prints what a person has yet to look at, and returns how much that is. Unless
/// `in_full`, a long list is cut short and gives no spec lines.
std::size_t print_findings(std::FILE* to, const std::vector<Major>& majors, bool in_full);

}  // namespace cubind::commands
