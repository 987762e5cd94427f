#include "ir/reach.hpp"

#include <algorithm>
#include <string_view>

#include "ir/type.hpp"

namespace cubind::ir {
namespace {

void append(std::vector<std::string>& names, const std::vector<std::string>& more) {
  names.insert(names.end(), more.begin(), more.end());
}

template <class Declaration>
const Declaration* named(const std::vector<Declaration>& sorted, const std::string& name) {
  const auto found = std::partition_point(sorted.begin(), sorted.end(),
                                          [&](const auto& entry) { return entry.name < name; });
  return found != sorted.end() && found->name == name ? &*found : nullptr;
}

/// What the roots that are not types mention.
std::vector<std::string> mentioned(const Library& library,
                                   const std::set<std::string_view>& roots) {
  std::vector<std::string> names;
  for (const auto& function : library.functions) {
    if (roots.contains(function.name) || roots.contains(function.symbol) ||
        roots.contains(function.per_thread_symbol)) {
      append(names, identifiers_in(function));
    }
  }
  for (const auto& constant : library.constants) {
    if (roots.contains(constant.name)) append(names, constant.type.names());
  }
  for (const auto& type : library.enums) {
    for (const auto& enumerator : type.enumerators) {
      if (roots.contains(enumerator.name)) names.push_back(type.name);
    }
  }
  return names;
}

}  // namespace

std::vector<std::string> identifiers_in(const std::vector<Field>& fields) {
  std::vector<std::string> names;
  for (const auto& field : fields) {
    append(names, field.type.names());
    append(names, identifiers_in(field.fields));
  }
  return names;
}

std::vector<std::string> identifiers_in(const Function& function) {
  auto names = function.returns.names();
  for (const auto& parameter : function.parameters) {
    append(names, parameter.type.names());
  }
  return names;
}

std::set<std::string> reach(const std::vector<const Library*>& libraries,
                            const std::vector<std::string>& roots) {
  std::set<std::string_view> root_set(roots.begin(), roots.end());
  root_set.erase("");
  std::vector<std::string> pending = roots;
  for (const auto* library : libraries) append(pending, mentioned(*library, root_set));

  std::set<std::string> reached;
  while (!pending.empty()) {
    const std::string name = std::move(pending.back());
    pending.pop_back();
    if (reached.contains(name)) continue;
    for (const auto* library : libraries) {
      const auto* record = named(library->records, name);
      const auto* alias = named(library->typedefs, name);
      if (record || alias || named(library->enums, name)) reached.insert(name);
      if (record) append(pending, identifiers_in(record->fields));
      if (alias) append(pending, alias->type.names());
    }
  }
  return reached;
}

}  // namespace cubind::ir
