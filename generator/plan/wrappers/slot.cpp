#include "plan/wrappers/slot.hpp"

#include <algorithm>

#include "ir/type_text.hpp"
#include "plan/declarations/symbols.hpp"

namespace cubind::plan {

std::vector<Argument> c_arguments(const Context& context, const ir::Function& function) {
  std::vector<Argument> arguments;
  arguments.reserve(function.parameters.size() + 1);
  for (const auto& parameter : function.parameters) {
    const std::string position = std::to_string(arguments.size() + 1);
    std::string name =
        parameter.name.empty() ? "argument" + position : context.naming.parameter(parameter.name);
    // A parameter that hid a C type would break the ones after it.
    while (has_word({name}, {"c_status", "c_attempt", "held", "returned"}) ||
           context.type_of(name).kind == Type::record || is_c_type(context.inputs.history, name) ||
           may_be_macro(context.inputs.history, name) ||
           std::any_of(arguments.begin(), arguments.end(),
                       [&](const auto& other) { return other.name == name; })) {
      name += position;
    }
    arguments.push_back(
        {.role = "c", .name = name, .c_name = parameter.name, .c_type = parameter.type});
  }
  return arguments;
}

void set_value(const Context& context, Argument& argument, const std::string& element) {
  argument.element = ir::without_const(element);
  Type type = context.type_of(argument.element);
  for (const auto& note : context.inputs.annotations.handles) {
    if (note.type == argument.element && has_word(note.parameters, {argument.c_name})) {
      type = context.type_of(note.name);
    }
  }
  argument.type = type.cpp.empty() ? ir::declare(argument.element, "") : type.cpp;
  argument.conversion =
      type.kind == Type::handle ? "handle" : (type.kind == Type::enumeration ? "enum" : "plain");
}

}  // namespace cubind::plan
