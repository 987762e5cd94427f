#include "plan/structs/order.hpp"

namespace cubind::plan {

DeclarationOrder::DeclarationOrder(const ir::TypeTable& table, const std::set<std::string>& names)
    : table_(table), undeclared_(names), incomplete_(names) {
  for (const auto& name : names) declare(name);
  for (const auto& name : names) {
    if (table.record(name) != nullptr) complete(ir::Type::named(name));
  }
}

void DeclarationOrder::declare(const std::string& name) {
  const ir::Typedef* alias = table_.alias(name);
  if (alias == nullptr || undeclared_.erase(name) == 0) return;
  for (const auto& used : alias->type.names()) declare(used);
  typedefs.push_back(alias);
}

// What stands behind a pointer need not be complete.
void DeclarationOrder::complete(const ir::Type& type) {
  if (type.kind() == ir::Type::Kind::array) return complete(type.target());
  if (type.kind() != ir::Type::Kind::named) return;
  for (const auto& name : type.names()) {
    if (incomplete_.erase(name) == 0) continue;
    if (const ir::Typedef* alias = table_.alias(name)) complete(alias->type);
    if (const ir::Record* record = table_.record(name)) {
      complete(record->fields);
      records.push_back(record);
    }
  }
}

void DeclarationOrder::complete(const std::vector<ir::Field>& fields) {
  for (const auto& field : fields) {
    complete(field.fields);
    complete(field.type);
  }
}

}  // namespace cubind::plan
