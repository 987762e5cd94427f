// Structs, unions and typedefs, in an order that lets them be declared.
#include <utility>

#include "plan/steps.hpp"
#include "plan/structs/order.hpp"

namespace cubind::plan {
namespace {

std::vector<Member> members_of(const Draft& draft, std::vector<ir::Field> fields) {
  std::vector<Member> members;
  members.reserve(fields.size());
  for (auto& field : fields) {
    Slot slot{{.name = escaped(join(draft.naming.words(field.name), "_")),
               .c_name = field.name,
               .c_type = field.type},
              roles::Value{}};
    hold(draft, slot, field.type);
    auto inner = members_of(draft, std::exchange(field.fields, {}));
    const bool is_union = field.is_union();
    members.push_back({std::move(slot), std::move(field), std::move(inner), is_union});
  }
  return members;
}

}  // namespace

void plan_structs(Draft& draft) {
  Words names;
  for (const auto& entry : draft.history.typedefs) names.push_back(entry.declaration.name);
  for (const auto& entry : draft.history.records) names.push_back(entry.declaration.name);
  const DeclarationOrder order(draft.symbols.table(), {names.begin(), names.end()});
  for (const ir::Typedef* newest : order.typedefs) {
    for (const auto& [alias, range] : forms_of(draft.history.typedefs, newest->name)) {
      draft.plan.typedefs.push_back({alias, draft.axis.guard(draft.axis.within(range)), range});
    }
  }
  for (const ir::Record* newest : order.records) {
    for (auto [record, range] : forms_of(draft.history.records, newest->name)) {
      auto members = members_of(draft, std::exchange(record.fields, {}));
      draft.plan.records.push_back({std::move(record), draft.axis.guard(draft.axis.within(range)),
                                    range, std::move(members)});
    }
  }
}

}  // namespace cubind::plan
