#include "plan/loader/loader.hpp"

#include <algorithm>
#include <set>

#include "ir/reach.hpp"
#include "plan/names/snake_case.hpp"
#include "plan/structs/order.hpp"
#include "support/error.hpp"

namespace cubind::plan {
namespace {

std::set<std::string> mentioned_by(const spec::Chosen& library) {
  std::set<std::string> names(library.others.begin(), library.others.end());
  for (const auto& chosen : library.functions) {
    for (auto& name : ir::identifiers_in(chosen.function)) names.insert(std::move(name));
  }
  return names;
}

std::set<std::string> reached_by(const spec::Selection& selection) {
  std::vector<const ir::Library*> declared;
  Words roots;
  for (const auto& library : selection.libraries) {
    declared.push_back(&library.declared);
    for (const auto& name : mentioned_by(library)) roots.push_back(name);
  }
  return ir::reach(declared, roots);
}

void add_types(const spec::Chosen& chosen, const std::set<std::string>& reached,
               const spec::LoaderSpec& spec, LoaderLibrary& library) {
  const auto mentioned = mentioned_by(chosen);
  ir::TypeTable table;
  table.add(chosen.declared);
  for (const auto& [name, type] : spec.system_types) {
    if (mentioned.contains(name)) library.typedefs.push_back({name, type});
  }
  for (const auto& type : chosen.declared.enums) {
    if (reached.contains(type.name)) library.enums.push_back(type);
  }
  const DeclarationOrder order(table, reached);
  for (const ir::Typedef* alias : order.typedefs) library.typedefs.push_back(*alias);
  for (const ir::Record* record : order.records) {
    if (record->packed) {
      throw InputError(record->name +
                       " is packed, which a loader cannot express; take what uses it off the list");
    }
    const auto shared = spec.shared_types.find(record->name);
    library.records.push_back({*record, shared != spec.shared_types.end() ? shared->second : ""});
  }
  for (const auto& constant : chosen.declared.constants) {
    // A special value of a type, such as a default stream, comes with that type. So does the
    // version macro, since `#if` would silently take it for zero.
    if (!mentioned.contains(constant.name) && !reached.contains(constant.type.name()) &&
        constant.name != chosen.spec->version_macro) {
      continue;
    }
    const bool is_text =
        constant.type == ir::builtin::text_type || constant.type.kind() == ir::Type::Kind::array;
    library.constants.push_back(
        {{},
         constant,
         !is_text && table.canonical(constant.type).kind() == ir::Type::Kind::pointer,
         is_text});
  }
}

// A loader declares only what it reaches, so it gives a status by its number.
std::string number_of(const Library& home, const std::string& status) {
  for (const auto& type : home.enums) {
    const auto found = std::ranges::find(type.enumerators, status, &Enumerator::c_name);
    if (found != type.enumerators.end()) return std::to_string(found->value);
  }
  return status;
}

// A library that extends another is served by that one's file and statuses.
std::size_t file_for(const Library& library, const std::vector<Library>& plans, Loader& loader) {
  const Library& home = *std::ranges::find_if(plans, [&](const Library& other) {
    return &other == &library || has_word(library.depends, {other.name});
  });
  const auto known = std::ranges::find(loader.files, home.name, &LoaderFile::library);
  if (known != loader.files.end()) return static_cast<std::size_t>(known - loader.files.begin());
  loader.files.push_back({home.name, home.file, number_of(home, home.status.missing_library),
                          number_of(home, home.status.missing_function)});
  return loader.files.size() - 1;
}

void note_need(const spec::ChosenFunction& chosen, LoaderFile& file) {
  const int abi = std::max(chosen.function.abi_version, chosen.function.per_thread_abi_version);
  const auto needs = abi != 0 ? ir::Encoding{}.release(abi) : chosen.since;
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
  for (const auto& [name, chosen, since, file] : functions) {
    if (chosen.function.variadic) {
      throw InputError(chosen.listed +
                       " is variadic, so it cannot be forwarded; take it off the list");
    }
    const auto [holder, is_new] = holders.emplace(name, chosen.listed);
    if (is_new) continue;
    throw InputError(
        fmt::format("{} and {} would both be named {}; put one of them in a loader of its own",
                    holder->second, chosen.listed, name));
  }
}

}  // namespace

Loader plan_loader(const std::string& name, spec::Selection selection, const spec::LoaderSpec& spec,
                   const std::vector<spec::LibrarySource>& sources) {
  const std::vector<Library> plans = plan_libraries(sources, Depth::declarations);
  const auto reached = reached_by(selection);
  Loader loader{.name = name, .release = selection.libraries.front().declared.release};
  for (std::size_t index = 0; index < plans.size(); ++index) {
    const Library& plan = plans[index];
    spec::Chosen& chosen = selection.libraries[index];
    LoaderLibrary library{.name = plan.name,
                          .include_guard = spec.libraries.at(plan.name),
                          .is_main = index == 0,
                          .renames = renames_of(chosen)};
    add_types(chosen, reached, spec, library);

    // The bindings have no name for an explicit symbol, so that gets one by their rules.
    const Naming naming(sources[index].spec, sources[index].whole_words);
    const auto raw_name = [&](const std::string& c_name) {
      const auto planned = plan.published.names.find(c_name);
      return planned != plan.published.names.end() ? planned->second : naming.function(c_name);
    };
    for (auto& constant : library.constants) constant.name = raw_name(constant.constant.name);
    // The output does not depend on the order of the list.
    std::ranges::sort(chosen.functions, {}, &spec::ChosenFunction::listed);
    for (const auto& function : chosen.functions) {
      const std::size_t file = file_for(plan, plans, loader);
      const int abi = function.function.abi_version;
      note_need(function, loader.files[file]);
      library.functions.push_back({raw_name(function.listed), function,
                                   abi != 0 ? ir::Encoding{}.release(abi) : function.since, file});
    }
    require_usable(library.functions);
    if (loader.per_thread_macro.empty()) loader.per_thread_macro = chosen.spec->per_thread_macro;
    loader.libraries.push_back(std::move(library));
  }
  return loader;
}

}  // namespace cubind::plan
