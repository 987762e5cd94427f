#include "commands/outputs.hpp"

#include <future>

#include "commands/comparison.hpp"
#include "render/tree.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace cubind::commands {

namespace fs = std::filesystem;

std::vector<Output> tree_outputs(const Project& project, const render::Engine& engine,
                                 const std::vector<Major>& majors, const fs::path& out,
                                 const parse::Comments& comments) {
  std::vector<Output> outputs;
  for (const auto& major : majors) {
    auto page = std::async(std::launch::async,
                           [&] { return migration_page(project.specs, engine, major); });
    Files files = render::render_tree(engine, major.plans, comments);
    if (auto text = page.get()) files["docs/migration.md"] = std::move(*text);
    outputs.push_back({out / history::tree_name(major.number), std::move(files), true});
  }
  return outputs;
}

Output bundle_output(const Project& project, const fs::path& out) {
  Output output{out, {}, true};
  for (const char* folder : {"runtime", "cmake/consumer"}) {
    for (const auto& entry : fs::recursive_directory_iterator(project.root / folder)) {
      if (!entry.is_regular_file()) continue;
      output.files[entry.path().lexically_relative(project.root).generic_string()] =
          read_text(entry.path());
    }
  }
  output.files["CMakeLists.txt"] = read_text(project.root / "templates/bundle/CMakeLists.txt");
  return output;
}

void print_summary(std::FILE* to, const std::vector<Major>& majors) {
  constexpr const char* row = "{:<7}{:<11}{:<14}{:>9}{:>9}{:>14}{:>7}{:>13}{:>10}\n";
  fmt::print(to, row, "tree", "library", "releases", "functions", "checked", "unclassified",
             "enums", "enumerators", "left out");
  for (const auto& major : majors) {
    for (const auto& plan : major.plans) {
      const auto& releases = plan.axis.known;
      const std::string last = releases.size() > 1 ? " to " + releases.back().text() : "";
      fmt::print(to, row, history::tree_name(major.number), plan.name,
                 releases.front().text() + last, plan.counts.functions, plan.counts.wrapped,
                 plan.counts.unclassified, plan.counts.enums, plan.counts.enumerators,
                 plan.omissions.size());
    }
  }
}

std::size_t print_findings(std::FILE* to, const std::vector<Major>& majors, bool in_full) {
  constexpr std::size_t most_shown = 15;
  std::size_t count = 0;
  for (const auto& major : majors) {
    for (const auto& plan : major.plans) {
      for (const auto& finding : plan.findings) {
        if (finding.reviewed || (++count > most_shown && !in_full)) continue;
        fmt::print(to, "review: {} {}: {} {}\n", plan.name, major.number, finding.subject,
                   finding.message);
        if (in_full && !finding.advice.empty()) fmt::print(to, "    {}\n", finding.advice);
      }
    }
  }
  if (count != 0) {
    fmt::print(to, "{} to review. {}\n", count,
               in_full ? "Spec lines go into the library's annotations; see docs/annotations.md."
                       : "--strict lists all, with the spec lines to add.");
  }
  return count;
}

}  // namespace cubind::commands
