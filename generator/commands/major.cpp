#include "commands/major.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "plan/steps.hpp"
#include "plan/trampolines/stages.hpp"
#include "spec/properties.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace cubind::commands {
namespace {

std::filesystem::path published_folder(const Project& project) {
  return project.root() / "specs" / "published";
}

void load_published(const Project& project, int number, const std::vector<Major>& planned,
                    PlannedLibrary& library) {
  const std::string& name = library.history.library;
  std::map<int, spec::Published> by_major;
  for (const int major : history::Store(published_folder(project)).majors()) {
    const auto file = published_folder(project) / history::Store::file_name(major, name);
    if (std::filesystem::exists(file)) by_major[major] = spec::read_published(load_json(file));
  }
  for (const auto& major : planned) {
    for (const auto& other : major.libraries) {
      if (other->plan().name == name) by_major[major.number] = other->context->published;
    }
  }
  library.published = std::move(by_major[number]);
  by_major.erase(number);
  std::multimap<int, spec::Published*> by_distance;
  for (auto& [major, published] : by_major)
    by_distance.emplace(std::abs(major - number), &published);
  // Only a major that is new has a use for its neighbour.
  if (!by_distance.empty() && library.published.names.empty()) {
    library.nearest.names = by_distance.begin()->second->names;
  }
  for (const auto& [distance, published] : by_distance) {
    library.others.names.merge(published->names);
    library.others.prefixes.merge(published->prefixes);
  }
}

std::unique_ptr<PlannedLibrary> load(const Project& project, const std::string& name, int number,
                                     std::vector<ir::Library> parsed,
                                     const std::vector<Major>& planned) {
  const auto own_spec = project.own_spec(name);
  auto stored = own_spec ? std::nullopt : project.store().load(number, name);
  if (!stored && parsed.empty()) return nullptr;
  auto library = std::make_unique<PlannedLibrary>();
  library->history = std::move(stored).value_or(history::History{});
  for (auto& release : parsed) {
    library->history = history::fold(std::move(library->history), std::move(release));
  }
  library->whole_words = plan::read_whole_words(load_json(project.root() / "specs" / "words.json"));
  if (!own_spec) {
    library->annotations =
        spec::read_annotation_folder(project.root() / "specs" / "annotations" / name);
    load_published(project, number, planned, *library);
  } else if (const auto notes = own_spec->find("annotations")) {
    spec::read_annotations(*notes, library->annotations);
  }
  return library;
}

spec::PropertySpec property_spec(const Project& project, const std::string& name) {
  const auto file = project.root() / "specs" / "properties" / (name + ".json");
  if (project.own_spec(name) || !std::filesystem::exists(file)) return {};
  return spec::read_property_spec(load_json(file));
}

void keep_promises(const Project& project, const PlannedLibrary& library) {
  auto broken = spec::broken_promises(library.published, library.context->published);
  if (broken.empty()) return;
  constexpr std::size_t most_shown = 20;
  const std::size_t count = broken.size();
  broken.resize(std::min(count, most_shown));
  for (const auto& finding : library.plan().findings) {
    if (!finding.reviewed) broken.push_back("note: " + finding.subject + " " + finding.message);
  }
  const auto file = published_folder(project) /
                    history::Store::file_name(library.history.major(), library.history.library);
  throw InputError(fmt::format(
      "{}: programs may rely on {} name(s) or signature(s) that would not stay:\n  {}\n"
      "Keep a name with a \"names\" annotation, and add a signature with a \"variant\". If it was "
      "never released, delete its line from this file.",
      file.string(), count, join(broken, "\n  ")));
}

}  // namespace

Major plan_major(const Project& project, int number, std::vector<ir::Library> release,
                 const std::vector<Major>& planned) {
  const auto& specs = project.libraries();
  Major major{number, std::vector<std::unique_ptr<PlannedLibrary>>(specs.size())};
  std::map<std::string, std::vector<ir::Library>> parsed;
  for (const auto& spec : specs) parsed[spec.library] = {};
  for (auto& library : release) parsed[library.library].push_back(std::move(library));

  const auto plan_one = [&](std::size_t index) {
    const spec::Library& spec = specs[index];
    std::vector<const plan::Context*> dependencies;
    for (std::size_t other = 0; other < index; ++other) {
      if (!has_word(spec.depends, {specs[other].library})) continue;
      if (!major.libraries[other]) return;
      dependencies.push_back(major.libraries[other]->context.get());
    }
    auto library = load(project, spec.library, number, std::move(parsed.at(spec.library)), planned);
    if (!library) return;
    library->context =
        plan::plan_library({spec, project.version_source(spec), library->history,
                            library->annotations, library->whole_words, library->published,
                            library->others, library->nearest, dependencies});
    const auto trampolines = project.root() / "specs" / "trampolines" / (spec.library + ".json");
    if (!project.own_spec(spec.library) && std::filesystem::exists(trampolines)) {
      plan::plan_trampolines(*library->context, load_json(trampolines));
    }
    library->properties =
        plan::plan_properties(*library->context, property_spec(project, spec.library));
    keep_promises(project, *library);
    major.libraries[index] = std::move(library);
  };
  in_parallel(specs.size(), [&](std::size_t index) {
    if (specs[index].depends.empty()) plan_one(index);
  });
  for (std::size_t index = 0; index < specs.size(); ++index) {
    if (!specs[index].depends.empty()) plan_one(index);
  }
  std::erase(major.libraries, nullptr);
  return major;
}

std::vector<Major> plan_all_majors(const Project& project, std::vector<ir::Library> release) {
  // Newest first: where nothing is published yet, it has the most enumerators to find a prefix in.
  std::map<int, std::vector<ir::Library>, std::greater<>> by_major;
  for (const int number : project.store().majors()) by_major[number] = {};
  for (auto& library : release) by_major[library.release.major].push_back(std::move(library));
  std::vector<Major> majors;
  for (auto& [number, arriving] : by_major) {
    Major major = plan_major(project, number, std::move(arriving), majors);
    if (!major.libraries.empty()) majors.insert(majors.begin(), std::move(major));
  }
  return majors;
}

}  // namespace cubind::commands
