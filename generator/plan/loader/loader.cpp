#include "plan/loader/loader.hpp"

#include <algorithm>
#include <set>

#include "plan/loader/types.hpp"
#include "plan/names/snake_case.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace cubind::plan {
namespace {

namespace fs = std::filesystem;

constexpr int format = 1;

/// The raw layer's names: as published, which planning never departs from, or else by the rules.
class RawNames {
 public:
  RawNames(const spec::Library& spec, int major, const fs::path& specs, const Words& whole_words)
      : naming_(spec, whole_words) {
    const auto file = specs / "published" / history::Store::file_name(major, spec.library);
    if (fs::exists(file)) published_ = load_json(file).find("names");
  }

  std::string operator()(const std::string& c_name) const {
    const auto found = published_ ? published_->find(c_name) : std::nullopt;
    return found ? found->identifier() : naming_.function(c_name);
  }

 private:
  Naming naming_;
  std::optional<Node> published_;
};

/// The library whose file, and whose statuses, serve `library`: itself or one that it extends.
const spec::Chosen& home_of(const spec::Chosen& library, const std::vector<spec::Chosen>& all) {
  return *std::find_if(all.begin(), all.end(), [&](const auto& other) {
    return &other == &library || has_word(library.spec->depends, {other.spec->library});
  });
}

std::string status_number(const spec::Chosen& home, const std::string& status) {
  if (!status.empty() && !is_identifier(status)) return status;
  for (const auto& type : home.declared.enums) {
    for (const auto& enumerator : type.enumerators) {
      if (enumerator.name == status) return std::to_string(enumerator.value);
    }
  }
  throw InputError("the spec of " + home.spec->library + ": a loader needs a status of the " +
                   R"(headers as "missing_function" and as "missing_library"; add them)");
}

Words with_major(Words names, int major) {
  for (auto& name : names) name = replace_all(name, "{major}", std::to_string(major));
  return names;
}

std::size_t file_for(const spec::Chosen& home, Loader& loader) {
  const spec::Library& spec = *home.spec;
  for (std::size_t index = 0; index < loader.files.size(); ++index) {
    if (loader.files[index].library == spec.library) return index;
  }
  loader.files.push_back({.library = spec.library,
                          .linux_names = with_major(spec.linux_names, loader.release.major),
                          .windows_names = with_major(spec.windows_names, loader.release.major),
                          .system = spec.system_library,
                          .missing_library = status_number(home, spec.status.missing_library),
                          .missing_function = status_number(home, spec.status.missing_function)});
  return loader.files.size() - 1;
}

void note_need(const spec::ChosenFunction& chosen, LoaderFile& file) {
  const int abi = std::max(chosen.function.abi_version, chosen.function.per_thread_abi_version);
  const auto needs = abi != 0 ? ir::Release::from_number(abi) : chosen.since;
  if (needs <= file.oldest) return;
  file.oldest = needs;
  file.needed_by =
      abi > chosen.function.abi_version ? chosen.function.per_thread_symbol : chosen.listed;
}

// A list made by `nm` has only symbols, and the program's calls still use the plain names.
std::vector<LoaderRename> renames_of(const spec::Chosen& library) {
  std::set<std::string> symbols;
  for (const auto& chosen : library.functions) symbols.insert(chosen.function.symbol);
  std::vector<LoaderRename> renames;
  for (const auto& function : library.declared.functions) {
    const auto& other = function.per_thread_symbol;
    if (!symbols.contains(function.symbol) && !symbols.contains(other)) continue;
    renames.push_back({function.name, function.symbol, other.empty() ? function.symbol : other});
  }
  return renames;
}

void require_usable(const std::vector<LoaderFunction>& functions) {
  std::map<std::string, std::string> holders;
  for (const auto& [name, chosen, file] : functions) {
    if (chosen.function.variadic) {
      throw InputError(chosen.listed + " is variadic, so it cannot be forwarded; take it off " +
                       "the list");
    }
    const auto [holder, is_new] = holders.emplace(name, chosen.listed);
    if (is_new) continue;
    throw InputError(holder->second + " and " + chosen.listed + " would both be named " + name +
                     "; put one of them in a loader of its own");
  }
}

}  // namespace

LoaderSpec read_loader_spec(const Node& root) {
  root.check_format(format);
  root.allow({"format", "system_types", "libraries", "shared_types"});
  LoaderSpec spec;
  for (const auto& [key, node] : root.members("system_types")) spec.system_types[key] = node.text();
  for (const auto& [key, node] : root.members("libraries")) spec.libraries[key] = node.identifier();
  for (const auto& [key, node] : root.members("shared_types")) {
    spec.shared_types[key] = node.identifier();
  }
  return spec;
}

Loader plan_loader(const std::string& name, spec::Selection selection, const LoaderSpec& spec,
                   const fs::path& specs) {
  Loader loader{.name = name,
                .release = selection.libraries.front().declared.release,
                .shared_types = spec.shared_types,
                .libraries = plan_loader_types(selection.libraries, spec)};
  const Words whole_words = read_whole_words(load_json(specs / "words.json"));
  for (std::size_t index = 0; index < loader.libraries.size(); ++index) {
    spec::Chosen& chosen = selection.libraries[index];
    LoaderLibrary& library = loader.libraries[index];
    library.name = chosen.spec->library;
    library.include_guard = spec.libraries.at(library.name);
    library.is_main = index == 0;
    library.renames = renames_of(chosen);

    const RawNames raw_name(*chosen.spec, loader.release.major, specs, whole_words);
    for (auto& constant : library.constants) constant.name = raw_name(constant.constant.name);
    // The output does not depend on the order of the list.
    std::sort(chosen.functions.begin(), chosen.functions.end(),
              [](const auto& one, const auto& other) { return one.listed < other.listed; });
    for (const auto& function : chosen.functions) {
      const std::size_t file = file_for(home_of(chosen, selection.libraries), loader);
      note_need(function, loader.files[file]);
      library.functions.push_back({raw_name(function.listed), function, file});
    }
    require_usable(library.functions);
    if (loader.per_thread_macro.empty()) loader.per_thread_macro = chosen.spec->per_thread_macro;
  }
  return loader;
}

}  // namespace cubind::plan
