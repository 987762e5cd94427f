#include "spec/specs.hpp"

#include <algorithm>
#include <set>

#include "support/error.hpp"
#include "support/files.hpp"

namespace cubind::spec {
namespace {

namespace fs = std::filesystem;

constexpr int loader_format = 1;
constexpr int mock_format = 1;

Words names_of(std::span<const Library> libraries) {
  Words names;
  for (const auto& library : libraries) names.push_back(library.library);
  return names;
}

std::string unknown_library(const std::string& name, const Words& known) {
  return fmt::format(R"(there is no library "{}"; did you mean "{}"? The libraries: {})", name,
                     nearest(name, known), join(known, ", "));
}

Words read_mocked(const fs::path& file) {
  if (!fs::exists(file)) return {"driver", "profiler"};  // Specs from before this file existed.
  const Node root = load_json(file);
  root.check_format(mock_format);
  root.allow({"format", "libraries"});
  return root.identifiers("libraries");
}

}  // namespace

std::vector<Library> read_library_specs(const std::filesystem::path& folder) {
  std::vector<Library> waiting;
  for (const auto& file : json_files(folder)) waiting.push_back(read_library_spec(load_json(file)));
  if (waiting.empty()) {
    throw InputError(folder.string() + ": no library specs here; restore the folder");
  }
  std::sort(waiting.begin(), waiting.end(),
            [](const auto& left, const auto& right) { return left.library < right.library; });

  std::vector<Library> ordered;
  const auto is_placed = [&](const std::string& name) {
    return std::any_of(ordered.begin(), ordered.end(),
                       [&](const auto& spec) { return spec.library == name; });
  };
  while (!waiting.empty()) {
    const auto next = std::find_if(waiting.begin(), waiting.end(), [&](const auto& spec) {
      return std::all_of(spec.depends.begin(), spec.depends.end(), is_placed);
    });
    if (next == waiting.end() || is_placed(next->library)) {
      throw InputError(folder.string() + ": the library \"" +
                       (next == waiting.end() ? waiting.front() : *next).library +
                       "\" stands twice, or depends on itself or on one that has no spec");
    }
    ordered.push_back(std::move(*next));
    waiting.erase(next);
  }
  return ordered;
}

Specs::Specs(fs::path root, const Words& own, const Words& only)
    : root_(std::move(root)),
      all_(read_library_specs(root_ / "specs/libraries")),
      whole_words_(read_whole_words(load_json(root_ / "specs/words.json"))),
      mocked_(read_mocked(root_ / "specs/mock.json")) {
  for (const auto& file : own) add_own(file);
  select(only);
}

void Specs::add_own(const fs::path& file) {
  Library added = read_library_spec(load_json(file));
  const auto place = std::ranges::find(all_, added.library, &Library::library);
  const Words earlier = names_of({all_.begin(), place});
  for (const auto& dependency : added.source->items("depends")) {
    if (!has_word(earlier, {dependency.text()}))
      dependency.fail(unknown_library(dependency.text(), earlier));
  }
  if (!own_folders_.emplace(added.library, fs::absolute(file).parent_path()).second) {
    added.fail("library", "another --spec names this library too; rename one");
  }
  (place == all_.end() ? all_.emplace_back() : *place) = std::move(added);
}

void Specs::select(const Words& only) {
  const Words known = names_of(all_);
  for (const auto& name : only) {
    if (!has_word(known, {name})) throw InputError("--library: " + unknown_library(name, known));
  }
  std::set<std::string> names(only.begin(), only.end());
  for (auto library = all_.rbegin(); library != all_.rend(); ++library) {
    if (!only.empty() && !names.contains(library->library)) continue;
    names.insert(library->depends.begin(), library->depends.end());
    wanted_.insert(wanted_.begin(), *library);
  }
}

Words Specs::prefixes() const {
  Words prefixes;
  for (const auto& library : all_) prefixes.push_back(library.prefix);
  return prefixes;
}

// A user's spec stands alone, though it may have the name of one of ours.
std::optional<fs::path> Specs::part_of(const std::string& library, const std::string& path) const {
  if (own_folders_.contains(library) || !fs::exists(root_ / path)) return std::nullopt;
  return root_ / path;
}

std::vector<int> Specs::majors() const { return history::stored_majors(root_ / "specs/ir"); }

std::shared_ptr<const history::History> Specs::history(const std::string& library,
                                                       int major) const {
  const std::string name = history::file_name(major, library);
  std::unique_lock lock(mutex_);
  if (histories_.contains(name)) return histories_[name];
  lock.unlock();
  const auto file = part_of(library, "specs/ir/" + name);
  const auto read =
      file ? std::make_shared<const history::History>(history::load(*file, major, library))
           : nullptr;
  lock.lock();
  return histories_.emplace(name, read).first->second;
}

Promises Specs::promises(const std::string& library, int major,
                         std::map<int, Published> by_major) const {
  const std::string folder = "specs/published/";
  for (const int stored : history::stored_majors(root_ / folder)) {
    const auto file = part_of(library, folder + history::file_name(stored, library));
    if (file && !by_major.contains(stored)) by_major[stored] = read_published(load_json(*file));
  }
  Promises promises{.own = std::move(by_major[major]),
                    .file = (root_ / folder / history::file_name(major, library)).string()};
  by_major.erase(major);
  std::multimap<int, Published*> by_distance;
  for (auto& [other, published] : by_major)
    by_distance.emplace(std::abs(other - major), &published);
  if (!by_distance.empty() && promises.is_new_major()) {
    promises.nearest.names = by_distance.begin()->second->names;
  }
  for (const auto& [distance, published] : by_distance) {
    promises.others.names.merge(published->names);
    promises.others.prefixes.merge(published->prefixes);
  }
  return promises;
}

LibrarySource Specs::source(const Library& library, int major,
                            std::map<int, Published> unsaved) const {
  const std::string& name = library.library;
  LibrarySource source{
      .spec = library,
      .whole_words = whole_words_,
      .promises = promises(name, major, std::move(unsaved)),
      .has_kit =
          part_of(name, fmt::format("runtime/kit/include/cubind/kit/{}.hpp", name)).has_value(),
      .is_mocked = has_word(mocked_, {name})};
  if (const auto notes = library.source->find("annotations"))
    read_annotations(*notes, source.annotations);
  if (const auto folder = part_of(name, "specs/annotations/" + name)) {
    for (const auto& file : json_files(*folder))
      read_annotations(load_json(file), source.annotations);
  }
  if (const auto file = part_of(name, fmt::format("specs/properties/{}.json", name))) {
    source.properties = read_property_spec(load_json(*file));
  }
  if (const auto file = part_of(name, fmt::format("specs/trampolines/{}.json", name))) {
    source.trampolines = read_trampolines(load_json(*file));
  }
  return source;
}

bool Specs::add_history(LibrarySource& source, int major, std::vector<ir::Library> arriving) const {
  auto& merged = source.history = history(source.spec.library, major);
  for (auto& release : arriving) {
    if (merged && merged->holds(release)) continue;
    merged = std::make_shared<const history::History>(
        merged ? history::fold(*merged, std::move(release)) : history::merge({std::move(release)}));
  }
  if (!merged) return false;
  // A library without a version macro takes the release of the toolkit around it.
  const auto is_dated = [](const Library& library) { return !library.version_macro.empty(); };
  const auto toolkit = std::ranges::find_if(all_, is_dated);
  if (toolkit == all_.end()) {
    source.spec.fail("library",
                     R"(no spec says where the toolkit's version is; add "version" to this one)");
  }
  const Library& dated = is_dated(source.spec) ? source.spec : *toolkit;
  source.axis = {dated.version_header, dated.version_macro, ir::Encoding{}, merged->releases};
  return true;
}

LoaderSpec Specs::loader() const {
  const Node root = load_json(root_ / "specs/loader.json");
  root.check_format(loader_format);
  root.allow({"format", "system_types", "libraries", "shared_types"});
  LoaderSpec spec;
  for (const auto& [key, node] : root.members("system_types"))
    spec.system_types[key] = ir::Type::parse(node.text());
  for (const auto& [key, node] : root.members("libraries")) spec.libraries[key] = node.identifier();
  for (const auto& [key, node] : root.members("shared_types"))
    spec.shared_types[key] = node.identifier();
  return spec;
}

}  // namespace cubind::spec
