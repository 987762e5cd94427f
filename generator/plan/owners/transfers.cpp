#include "plan/owners/transfers.hpp"

#include <algorithm>

#include "plan/wrappers/fitting.hpp"
#include "plan/wrappers/slot.hpp"
#include "support/text.hpp"

namespace cubind::plan {
namespace {

const Owner& planned(const Context& home, const std::string& name) {
  return *std::find_if(home.plan.owners.begin(), home.plan.owners.end(),
                       [&](const auto& owner) { return owner.name == name; });
}

// The owner named after the handle, which is the one for what a function "creates".
std::string usual_owner(const Context& context, const Argument& argument) {
  if (argument.conversion != "handle") return {};
  const std::string name = "unique_" + argument.type.substr(argument.type.rfind(':') + 1);
  return context.owners.contains(name) ? name : "";
}

bool can_be_released(const Context& context, const Argument& handle) {
  return std::any_of(context.functions.begin(), context.functions.end(), [&](const auto& entry) {
    const auto& parameters = entry.second.function->parameters;
    return parameters.size() == 1 && parameters[0].type == handle.element &&
           has_word(context.naming.stem(entry.first),
                    {"destroy", "free", "release", "close", "unload", "unregister"});
  });
}

std::vector<std::string> owner_state(const Owner& owner, const Role& role, const Wrapper& wrapper) {
  const Words given = role.has("with") ? split(role["with"], ',') : Words{};
  std::vector<std::string> state;
  for (const auto& kept : owner.arguments) {
    if (kept.role != "value") continue;
    const auto source =
        std::find_if(wrapper.arguments.begin(), wrapper.arguments.end(), [&](const auto& argument) {
          return state.size() < given.size() && argument.c_name == given[state.size()] &&
                 argument.c_type == kept.c_type;
        });
    if (source == wrapper.arguments.end()) {
      throw Misfit(owner.name + " needs with= to name a parameter of type " + kept.c_type);
    }
    state.push_back(source->name);
  }
  if (state.size() != given.size()) throw Misfit(owner.name + " keeps less than with= names");
  if (owner.zero_is_valid) state.emplace_back("true");
  return state;
}

}  // namespace

void plan_ownership(const Context& context, const FunctionForm& form, const Role& role,
                    Argument& argument, Wrapper& wrapper) {
  std::string name = role["owner"];
  if (name.empty() && role.kind == "out" && !role.has("borrowed") &&
      has_word(context.naming.stem(form.function->name), {"create"})) {
    name = usual_owner(context, argument);
  }
  if (name.empty()) {
    wrapper.borrows |= role.has("borrowed") ||
                       (argument.conversion == "handle" && has_word({role.kind}, {"out", "query"}));
    return;
  }
  const auto known = context.owners.find(name);
  if (known == context.owners.end()) throw Misfit("there is no owner \"" + name + "\"");
  const Context& home = *known->second.second;
  const Owner& owner = planned(home, name);
  if (owner.holds != argument.type) {
    throw Misfit(name + " holds a " + owner.holds + ", and " + argument.c_name + " is a " +
                 argument.type);
  }
  Argument* result = &argument;
  if (role.kind == "value") {
    // The function changes the state of something that the caller gave; the owner undoes that.
    result = &wrapper.arguments.emplace_back(Argument{
        .role = "adopted", .name = argument.name, .type = argument.type, .is_passed = false});
  }
  result->owner = home.qualified(name);
  result->owner_state = owner_state(owner, role, wrapper);
  wrapper.released_by = owner.c_release;
  wrapper.per_mode |= owner.per_mode;
}

bool is_ownership_open(const Context& context, const FunctionForm& form, const Role& role,
                       const Argument& argument) {
  if (role.kind != "out" || role.has("borrowed") || !argument.owner.empty() ||
      has_word(context.naming.stem(form.function->name), {"get"})) {
    return false;
  }
  const bool has_owner =
      std::any_of(context.owners.begin(), context.owners.end(), [&](const auto& entry) {
        return planned(*entry.second.second, entry.first).holds == argument.type;
      });
  // What is added to something, as a node is to a graph, belongs to that.
  const Words verbs = context.naming.stem(form.function->name);
  const bool acquires = !has_word(verbs, {"add"}) &&
                        has_word(verbs, {"create", "alloc", "open", "load", "register", "retain"});
  return has_owner ||
         (acquires && argument.conversion == "handle" && can_be_released(context, argument));
}

void plan_release(const Context& context, const Roles& noted, Wrapper& wrapper) {
  const auto symbol_of = [&](const std::string& c_name) -> const std::string& {
    return context.function(c_name, context.all())->function->symbol;
  };
  for (const Owner& owner : context.plan.owners) {
    if (symbol_of(owner.c_release) != symbol_of(wrapper.c_name) || !owner.member.empty() ||
        owner.arguments.size() != noted.size()) {
      continue;
    }
    for (std::size_t i = 0; i < noted.size(); ++i) {
      const Argument& held = owner.arguments[i];
      Argument& argument = wrapper.arguments[i];
      if (held.role == "value" || !noted[i].kind.empty() || held.c_type != argument.c_type)
        continue;
      argument.role = held.role == "held" ? "released" : "released_in_place";
      set_value(context, argument, held.element);
      argument.releases.push_back(context.qualified(owner.name));
    }
  }
}

}  // namespace cubind::plan
