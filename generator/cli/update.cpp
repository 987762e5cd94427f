// `cubind update`: folds a toolkit's release into specs/ and renders generated/ again.
#include "cli/commands.hpp"
#include "cli/outputs.hpp"
#include "ir/error.hpp"

namespace cubind::cli {

int run_update(const UpdateOptions& options) {
  const Project project;
  if (project.is_installed()) {
    throw ir::InputError(
        project.root().string() +
        ": update rewrites specs/ and generated/, and these belong to an installation. Set "
        "CUBIND_DATA to a checkout of cubind, or to a copy of this folder. For bindings of one "
        "toolkit, run: cubind generate --toolkit DIR --bundle --out FOLDER");
  }
  const auto specs = project.root() / "specs";
  const render::FolderLock lock(specs);
  const auto majors = plan_all_majors(project, project.parse(options.toolkit).libraries);

  auto outputs = tree_outputs(project, majors, project.root() / "generated");
  render::Output histories{specs / "ir", {}, false};
  render::Output published{specs / "published", {}, false};
  for (const auto& major : majors) {
    for (const auto& library : major.libraries) {
      const auto file = history::Store::file_name(major.number, library->plan().name);
      histories.files[file] = history::to_json(library->history);
      published.files[file] = plan::to_json(library->context->published);
    }
  }
  outputs.push_back(std::move(histories));
  outputs.push_back(std::move(published));
  render::write(outputs);
  print_findings(majors, true);
  print_summary(stderr, majors);
  return exit_done;
}

}  // namespace cubind::cli
