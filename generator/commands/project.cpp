#include "commands/project.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "commands/printing.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace cubind::commands {
namespace {

namespace fs = std::filesystem;

// Where an installed copy keeps its data. Empty if the system does not say where this program is.
fs::path installed_root() {
  std::error_code unknown;
  const auto program = fs::read_symlink("/proc/self/exe", unknown);
  return unknown ? fs::path() : program.parent_path().parent_path() / "share/cubind";
}

fs::path find_root() {
  const auto is_root = [](const fs::path& folder) {
    return fs::is_directory(folder / "specs" / "libraries");
  };
  if (const char* named = std::getenv("CUBIND_DATA"); named != nullptr && *named != '\0') {
    if (is_root(named)) return named;
    throw InputError(
        fmt::format("CUBIND_DATA is {}, which has no specs/libraries; unset it, or "
                    "name a checkout of cubind",
                    named));
  }
  auto installed = installed_root();
  if (!installed.empty() && is_root(installed)) return installed;
  if (is_root(CUBIND_SOURCE_FOLDER)) return CUBIND_SOURCE_FOLDER;
  throw InputError(
      fmt::format("{}: cubind's specs and templates are not here; install cubind "
                  "again, or set CUBIND_DATA to a checkout",
                  installed.string()));
}

std::vector<std::string> names_of(const std::vector<spec::Library>& specs) {
  std::vector<std::string> names;
  names.reserve(specs.size());
  for (const auto& spec : specs) names.push_back(spec.library);
  return names;
}

std::string unknown_library(const std::string& name, const std::vector<std::string>& known) {
  return fmt::format(R"(there is no library "{}"; did you mean "{}"? The libraries: {})", name,
                     nearest(name, known), join(known, ", "));
}

}  // namespace

Project::Project(const std::vector<std::string>& own_specs, const std::vector<std::string>& only)
    : root_(find_root()),
      store_(root_ / "specs" / "ir"),
      all_(spec::read_library_specs(root_ / "specs" / "libraries")) {
  for (const auto& file : own_specs) add_own_spec(file);
  select(only);
}

bool Project::is_installed() const { return root_ == installed_root(); }

render::Engine Project::engine(const std::vector<std::string>& own_folders) const {
  std::vector<fs::path> folders{root_ / "templates"};
  folders.insert(folders.end(), own_folders.begin(), own_folders.end());
  return render::Engine(folders);
}

void Project::add_own_spec(const fs::path& file) {
  const auto root = load_json(file);
  auto spec = spec::read_library_spec(root);
  const auto place = std::find_if(all_.begin(), all_.end(),
                                  [&](const auto& known) { return known.library == spec.library; });
  const auto earlier = names_of({all_.begin(), place});
  for (const auto& dependency : root.items("depends")) {
    if (std::count(earlier.begin(), earlier.end(), dependency.text()) == 0) {
      dependency.fail(unknown_library(dependency.text(), earlier));
    }
  }
  if (!own_specs_.emplace(spec.library, root).second) {
    root["library"].fail("another --spec names this library too; rename one");
  }
  own_folders_.push_back(fs::absolute(file).parent_path());
  if (place == all_.end()) {
    all_.push_back(std::move(spec));
  } else {
    *place = std::move(spec);
  }
}

void Project::select(const std::vector<std::string>& only) {
  const auto known = names_of(all_);
  for (const auto& name : only) {
    if (std::count(known.begin(), known.end(), name) == 0) {
      throw InputError("--library: " + unknown_library(name, known));
    }
  }
  std::set<std::string> names(only.begin(), only.end());
  for (auto spec = all_.rbegin(); spec != all_.rend(); ++spec) {
    if (!only.empty() && !names.contains(spec->library)) continue;
    names.insert(spec->depends.begin(), spec->depends.end());
    wanted_.insert(wanted_.begin(), *spec);
  }
}

std::vector<std::string> Project::prefixes() const {
  std::vector<std::string> prefixes;
  for (const auto& spec : all_) prefixes.push_back(spec.prefix);
  return prefixes;
}

const spec::Library& Project::version_source(const spec::Library& spec) const {
  if (!spec.version_macro.empty()) return spec;
  for (const auto& other : all_) {
    if (!other.version_macro.empty()) return other;
  }
  throw InputError(fmt::format(R"(no spec says where the toolkit's version is; add "version" )"
                               "to that of {}",
                               spec.library));
}

std::optional<Node> Project::own_spec(const std::string& library) const {
  const auto found = own_specs_.find(library);
  return found == own_specs_.end() ? std::nullopt : std::optional(found->second);
}

parse::Parsed Project::parse(const std::string& folder, bool with_comments) const {
  auto toolkit = folder.empty() ? parse::find_toolkit(all_) : parse::open_toolkit(folder, all_);
  if (!toolkit.found_by.empty()) {
    fmt::print(stderr, "Using the toolkit in {} ({})\n", toolkit.include_folders.front().string(),
               toolkit.found_by);
  }
  // A header of the user's own may stand beside its spec.
  toolkit.include_folders.insert(toolkit.include_folders.end(), own_folders_.begin(),
                                 own_folders_.end());
  auto parsed = parse::parse_toolkit(toolkit, all_, names_of(wanted_), with_comments);
  print_notices(parsed.notices);
  for (const auto& spec : wanted_) {
    const auto own = own_spec(spec.library);
    if (own && std::none_of(parsed.libraries.begin(), parsed.libraries.end(),
                            [&](const auto& found) { return found.library == spec.library; })) {
      (*own)["headers"].fail(
          "a header is neither in the toolkit nor beside this spec; check its name");
    }
  }
  return parsed;
}

}  // namespace cubind::commands
