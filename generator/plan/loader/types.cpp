#include "plan/loader/types.hpp"

#include <algorithm>
#include <set>

#include "ir/reach.hpp"
#include "ir/type_text.hpp"
#include "support/error.hpp"

namespace cubind::plan {
namespace {

using Names = std::vector<std::string>;

bool is_indirect(const std::string& type) { return type.find('*') != std::string::npos; }

void add_held(const std::vector<ir::Field>& fields, Names& names) {
  for (const auto& field : fields) {
    add_held(field.fields, names);
    if (is_indirect(field.type)) continue;
    for (auto& name : ir::identifiers_in(field.type)) names.push_back(std::move(name));
  }
}

/// Every record is declared ahead of the typedefs, and defined after them.
class Order {
 public:
  Order(const ir::Library& declared, const std::set<std::string>& reached, LoaderLibrary& into)
      : into_(into) {
    for (const auto& alias : declared.typedefs) {
      if (reached.contains(alias.name)) typedefs_[alias.name] = &alias;
    }
    for (const auto& record : declared.records) {
      if (reached.contains(record.name)) records_[record.name] = &record;
    }
  }

  void fill() {
    for (const auto& entry : typedefs_) declare(entry.first);
    for (const auto& entry : records_) complete(entry.first);
  }

 private:
  void declare(const std::string& name) {
    const auto alias = typedefs_.find(name);
    if (alias == typedefs_.end() || !declared_.insert(name).second) return;
    for (const auto& used : ir::identifiers_in(alias->second->type)) declare(used);
    into_.typedefs.push_back(*alias->second);
  }

  void complete(const std::string& name) {
    if (!completed_.insert(name).second) return;
    const auto alias = typedefs_.find(name);
    if (alias != typedefs_.end() && !is_indirect(alias->second->type)) {
      for (const auto& used : ir::identifiers_in(alias->second->type)) complete(used);
    }
    const auto record = records_.find(name);
    if (record == records_.end()) return;
    if (record->second->packed) {
      throw InputError(name + " is packed, which a loader cannot express; take what uses it " +
                       "off the list");
    }
    Names held;
    add_held(record->second->fields, held);
    for (const auto& used : held) complete(used);
    into_.records.push_back(*record->second);
  }

  LoaderLibrary& into_;
  std::map<std::string, const ir::Typedef*> typedefs_;
  std::map<std::string, const ir::Record*> records_;
  std::set<std::string> declared_;
  std::set<std::string> completed_;
};

Names roots_of(const spec::Chosen& library) {
  Names roots = library.others;
  for (const auto& chosen : library.functions) {
    for (auto& name : ir::identifiers_in(chosen.function)) roots.push_back(std::move(name));
  }
  return roots;
}

bool is_pointer(std::string type, const std::vector<ir::Typedef>& ordered) {
  for (auto alias = ordered.rbegin(); alias != ordered.rend(); ++alias) {
    if (alias->name == type) type = alias->type;
  }
  return is_indirect(type);
}

}  // namespace

std::vector<LoaderLibrary> plan_loader_types(const std::vector<spec::Chosen>& chosen,
                                             const LoaderSpec& spec) {
  std::vector<const ir::Library*> declared;
  Names roots;
  for (const auto& library : chosen) {
    declared.push_back(&library.declared);
    for (auto& name : roots_of(library)) roots.push_back(std::move(name));
  }
  const auto reached = ir::reach(declared, roots);

  std::vector<LoaderLibrary> libraries;
  for (const auto& library : chosen) {
    LoaderLibrary& planned = libraries.emplace_back();
    const Names own_roots = roots_of(library);
    const std::set<std::string> mentioned(own_roots.begin(), own_roots.end());
    for (const auto& [name, type] : spec.system_types) {
      if (mentioned.contains(name)) planned.typedefs.push_back({name, type});
    }
    for (const auto& type : library.declared.enums) {
      if (reached.contains(type.name)) planned.enums.push_back(type);
    }
    Order(library.declared, reached, planned).fill();
    for (const auto& constant : library.declared.constants) {
      // A special value of a type, such as a default stream, comes with that type. So does the
      // version macro, since `#if` would silently take it for zero.
      if (!mentioned.contains(constant.name) && !reached.contains(constant.type) &&
          constant.name != library.spec->version_macro) {
        continue;
      }
      const bool is_text =
          constant.type == "const char *" || constant.type.spelling().ends_with(']');
      planned.constants.push_back(
          {{}, constant, !is_text && is_pointer(constant.type, planned.typedefs), is_text});
    }
  }
  return libraries;
}

}  // namespace cubind::plan
