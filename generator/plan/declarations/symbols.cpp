#include "plan/declarations/symbols.hpp"

#include <algorithm>

#include "ir/type_text.hpp"

namespace cubind::plan {
namespace {

template <class List>
bool lists(const List& sorted, const std::string& name) {
  const auto found = std::partition_point(sorted.begin(), sorted.end(), [&](const auto& entry) {
    return entry.declaration.name < name;
  });
  return found != sorted.end() && found->declaration.name == name;
}

}  // namespace

bool may_be_macro(const history::History& history, const std::string& name) {
  return lists(history.constants, name) || lists(history.skipped, name);
}

bool is_c_type(const history::History& history, const std::string& name) {
  return lists(history.typedefs, name) || lists(history.enums, name) ||
         lists(history.records, name);
}

bool is_c_value(const history::History& history, const std::string& name) {
  const auto has_it = [&](const auto& entry) {
    const auto& members = entry.declaration.enumerators;
    return std::any_of(members.begin(), members.end(),
                       [&](const auto& member) { return member.name == name; });
  };
  return lists(history.constants, name) ||
         std::any_of(history.enums.begin(), history.enums.end(), has_it);
}

bool points_to_const(const history::History& history, const std::string& name) {
  return std::any_of(history.typedefs.begin(), history.typedefs.end(), [&](const auto& entry) {
    return entry.declaration.name == name &&
           ir::is_const(ir::pointee(entry.declaration.type).value_or("void"));
  });
}

}  // namespace cubind::plan
