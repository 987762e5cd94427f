#include "plan/owners/transfers.hpp"

namespace cubind::plan {
namespace {

bool can_be_released(const Draft& draft, const Slot& handle) {
  return std::ranges::any_of(draft.symbols.functions, [&](const auto& entry) {
    const auto& parameters = entry.second.function->parameters;
    return parameters.size() == 1 && parameters[0].type == handle.element &&
           has_word(draft.naming.stem(entry.first),
                    {"destroy", "free", "release", "close", "unload", "unregister"});
  });
}

Words owner_state(const Owner& owner, const std::string& with, const Wrapper& wrapper) {
  const Words given = with.empty() ? Words{} : split(with, ',');
  Words state;
  for (const Slot& kept : owner.arguments) {
    if (!kept.is<roles::Value>()) continue;
    const auto source = std::ranges::find_if(wrapper.slots, [&](const Slot& slot) {
      return state.size() < given.size() && slot.c_name == given[state.size()] &&
             slot.c_type == kept.c_type;
    });
    if (source == wrapper.slots.end()) {
      throw Misfit(fmt::format("{} needs with= to name a parameter of type {}", owner.name,
                               kept.c_type.spelling()));
    }
    state.push_back(source->name);
  }
  if (state.size() != given.size()) throw Misfit(owner.name + " keeps less than with= names");
  if (owner.zero_is_valid) state.emplace_back("true");
  return state;
}

}  // namespace

void Fitting::own(const Ownership& ownership) {
  if (!ownership.owner.empty()) return give_owner(ownership, slot);
  // What a function creates goes to the owner that is named after its handle.
  const std::string usual = "unique_" + meaning().name;
  if (slot.conversion == Conversion::handle && draft_.owners.contains(usual) &&
      has_word(draft_.naming.stem(wrapper_.c_name), {"create"})) {
    give_owner({usual, ownership.with}, slot);
  }
}

void Fitting::adopt(const Ownership& ownership) {
  give_owner(ownership,
             wrapper_.slots.emplace_back(Slot{
                 {.name = slot.name, .is_passed = false, .type = slot.type}, roles::Adopted{}}));
}

void Fitting::give_owner(const Ownership& ownership, Shape& result) {
  const auto known = draft_.owners.find(ownership.owner);
  if (known == draft_.owners.end())
    throw Misfit(fmt::format(R"(there is no owner "{}")", ownership.owner));
  const Owner& owner = *known->second;
  if (owner.holds != slot.type) {
    throw Misfit(fmt::format("{} holds a {}, and {} is a {}", owner.name, owner.holds.declare(),
                             slot.c_name, slot.type.declare()));
  }
  result.owner = owner.qualified_name;
  result.owner_state = owner_state(owner, ownership.with, wrapper_);
  wrapper_.released_by = owner.c_release;
  wrapper_.per_mode |= owner.per_mode;
}

bool is_ownership_open(const Draft& draft, const std::string& function, const Slot& slot) {
  const auto* out = std::get_if<roles::Out>(&slot.role);
  if (out == nullptr || out->is_borrowed || !slot.owner.empty()) return false;
  const Words verbs = draft.naming.stem(function);
  if (has_word(verbs, {"get"})) return false;
  const bool has_owner = std::ranges::any_of(
      draft.owners, [&](const auto& entry) { return entry.second->holds == slot.type; });
  // What is added to something, as a node is to a graph, belongs to that.
  const bool acquires = !has_word(verbs, {"add"}) &&
                        has_word(verbs, {"create", "alloc", "open", "load", "register", "retain"});
  return has_owner ||
         (acquires && slot.conversion == Conversion::handle && can_be_released(draft, slot));
}

void plan_release(const Draft& draft, const std::vector<const spec::RoleNote*>& noted,
                  Wrapper& wrapper) {
  const std::string& symbol = draft.symbols.function(wrapper.c_name)->function->symbol;
  for (const Owner& owner : draft.plan.owners) {
    if (owner.arguments.size() != noted.size() || !owner.member.empty() ||
        draft.symbols.function(owner.c_release)->function->symbol != symbol) {
      continue;
    }
    for (std::size_t i = 0; i < noted.size(); ++i) {
      const auto* held = std::get_if<roles::Held>(&owner.arguments[i].role);
      Slot& slot = wrapper.slots[i];
      if (held == nullptr || noted[i] != nullptr || owner.arguments[i].c_type != slot.c_type)
        continue;
      if (!slot.is<roles::Released>()) slot.role = roles::Released{held->is_in_place};
      std::get<roles::Released>(slot.role).owners.push_back(owner.qualified_name);
      hold(draft, slot, owner.arguments[i].element);
    }
  }
}

}  // namespace cubind::plan
