// `cubind generate`: trees of sources from the stored history, or from one toolkit.
#include "commands/commands.hpp"
#include "commands/comparison.hpp"
#include "commands/outputs.hpp"
#include "commands/own_bindings.hpp"
#include "support/error.hpp"
#include "support/parallel.hpp"

namespace cubind::commands {
namespace {

std::vector<Major> majors_for(const Project& project, const GenerateOptions& options,
                              parse::Parsed& parsed) {
  // A library of the user's own has no history, so it needs headers.
  if (options.toolkit.empty() && options.specs.empty()) return plan_all_majors(project.specs);
  parsed = project.parse(options.toolkit, options.comments, [&](ir::Release release) {
    // Planning and the migration page will find these read.
    in_parallel(2, [&](std::size_t back) {
      stored_histories(project.specs, release.major - static_cast<int>(back));
    });
  });
  if (!parsed.notices.empty()) {
    project.console.notices(
        {"what the toolkit lacks comes from the stored history, if it is there"});
  }
  std::vector<Major> majors;
  majors.push_back(plan_major(project.specs, parsed.release.major, std::move(parsed.libraries)));
  return majors;
}

void keep_comments_uncommitted(const Project& project, const GenerateOptions& options) {
  std::error_code absent;
  if (options.comments &&
      std::filesystem::equivalent(options.out, project.root / "generated", absent)) {
    throw InputError(options.out +
                     " is cubind's committed output, which never holds NVIDIA's comments; give "
                     "--out another folder");
  }
}

}  // namespace

int run_generate(const GenerateOptions& options, const Console& console) {
  const Project project(console, options.specs, options.libraries);
  keep_comments_uncommitted(project, options);
  parse::Parsed parsed;
  const auto majors = majors_for(project, options, parsed);
  if (majors.empty() || majors.front().plans.empty()) {
    throw InputError("there is no release of these libraries to render; give --toolkit DIR");
  }
  if (print_findings(console.err, majors, options.strict) != 0 && options.strict)
    return exit_differences;

  const render::Engine engine = project.engine(options.templates);
  auto outputs = tree_outputs(project, engine, majors, options.out, parsed.comments);
  // With templates of their own, users decide what the output needs in order to compile.
  if (engine.is_stock()) {
    require_own_bindings_compile(project, parsed.toolkit, majors.front(), outputs.front().files);
  }
  if (options.bundle) outputs.push_back(bundle_output(project, options.out));
  if (options.check) {
    const bool differs = console.differences(outputs);
    fmt::print(console.out, "{} is {}\n", options.out,
               differs ? "out of date; run this again without --check" : "up to date");
    return differs ? exit_differences : exit_done;
  }
  const auto changed = write_outputs(outputs);
  print_summary(console.out, majors);
  fmt::print(console.out,
             "{} file(s) changed in {}; each tree's docs/README.md lists what was left out\n",
             changed.size(), options.out);
  return exit_done;
}

}  // namespace cubind::commands
