// `cubind update`: folds toolkits' releases into specs/, renders generated/ again, and says what
// changed.
#include <algorithm>

#include "commands/commands.hpp"
#include "commands/comparison.hpp"
#include "commands/outputs.hpp"
#include "support/error.hpp"

namespace cubind::commands {
namespace {

std::map<ir::Release, Snapshot> parse_all(const Project& project,
                                          std::vector<std::string> folders) {
  if (folders.empty()) folders.emplace_back();
  std::map<ir::Release, Snapshot> releases;
  for (const auto& folder : folders) {
    auto parsed = project.parse(folder);
    if (!releases.emplace(parsed.release, std::move(parsed.libraries)).second) {
      throw InputError(fmt::format("{}: an earlier --toolkit is of release {} too; drop one",
                                   folder, parsed.release.text()));
    }
  }
  return releases;
}

// What the newest arrival is compared with: the release before it, or, where a patch has changed a
// known release, that release as it was.
Snapshot baseline(const Project& project, const std::map<ir::Release, Snapshot>& arriving) {
  const ir::Release release = arriving.rbegin()->first;
  const Snapshot& newest = arriving.rbegin()->second;
  Snapshot stored = snapshot_of(stored_histories(project.specs, release.major), release);
  const bool is_patched = std::any_of(stored.begin(), stored.end(), [&](const auto& was) {
    return std::any_of(newest.begin(), newest.end(),
                       [&](const auto& now) { return was.library == now.library && was != now; });
  });
  if (is_patched) return stored;
  Snapshot previous = snapshot_before(project.specs, release);
  if (arriving.size() > 1) {
    const auto& other = *std::next(arriving.rbegin());
    if (previous.empty() || previous.front().release <= other.first) return other.second;
  }
  return previous.empty() ? newest : previous;
}

}  // namespace

int run_update(const UpdateOptions& options, const Console& console) {
  const Project project(console);
  if (project.is_installed()) {
    throw InputError(
        project.root.string() +
        ": update rewrites specs/ and generated/, and these belong to an installation. Set "
        "CUBIND_DATA to a checkout of cubind, or to a copy of this folder. For bindings of one "
        "toolkit, run: cubind generate --toolkit DIR --bundle --out FOLDER");
  }
  const auto specs = project.root / "specs";
  const FolderLock lock(specs);
  auto arriving = parse_all(project, options.toolkits);
  auto report = compare(project.specs, baseline(project, arriving), arriving.rbegin()->second);

  // All are folded before any is planned, since a part of the history may not keep every promise.
  std::vector<ir::Library> libraries;
  for (auto& entry : arriving) {
    std::move(entry.second.begin(), entry.second.end(), std::back_inserter(libraries));
  }
  const auto majors = plan_all_majors(project.specs, std::move(libraries));

  const render::Engine engine = project.engine();
  auto outputs = tree_outputs(project, engine, majors, project.root / "generated");
  const auto was_read = [](const std::string&) { return true; };  // And is part of what is written.
  Output histories{specs / "ir", {}, false, was_read};
  Output published{specs / "published", {}, false, was_read};
  for (const auto& major : majors) {
    for (const auto& source : major.sources) {
      histories.files[history::file_name(major.number, source.spec.library)] =
          history::to_json(*source.history);
    }
    for (const auto& plan : major.plans) {
      published.files[history::file_name(major.number, plan.name)] = spec::to_json(plan.published);
      for (const auto& finding : plan.findings) {
        if (!finding.reviewed) report.unreviewed.push_back({plan.name, finding});
      }
    }
  }
  outputs.push_back(std::move(histories));
  outputs.push_back(std::move(published));
  // First, since a diff against a release's stored form cannot be had again once that is replaced.
  console.report(report::render_diff(engine, report, options.format));
  write_outputs(outputs);
  print_findings(console.err, majors, true);
  print_summary(console.err, majors);
  return exit_done;
}

}  // namespace cubind::commands
