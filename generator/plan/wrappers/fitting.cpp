#include "plan/wrappers/fitting.hpp"

#include <algorithm>

#include "ir/type_text.hpp"
#include "plan/declarations/symbols.hpp"
#include "plan/owners/transfers.hpp"
#include "plan/wrappers/slot.hpp"
#include "support/text.hpp"

namespace cubind::plan {
namespace {

class Builder {
 public:
  Builder(const Context& context, const FunctionForm& form, const Roles& roles, Wrapper& wrapper)
      : context_(context), form_(form), roles_(roles), wrapper_(wrapper), all_(wrapper.arguments) {}

  void build() {
    all_ = c_arguments(context_, *form_.function);
    // References to arguments are held while those that are not passed are added.
    all_.reserve(3 * all_.size() + 1);
    for (std::size_t i = 0; i < roles_.size(); ++i) {
      if (roles_[i].has("name")) all_[i].name = escaped(roles_[i]["name"]);
    }
    // Spans go first: an output's length may be that of an input.
    for (const bool spans : {true, false}) {
      for (std::size_t i = 0; i < roles_.size(); ++i) {
        if (spans == has_word({roles_[i].kind}, {"span", "bytes"})) assign(i);
      }
    }
  }

 private:
  void assign(std::size_t i) {
    const Role& role = roles_[i];
    Argument& argument = all_[i];
    const auto is = [&](std::initializer_list<std::string_view> kinds) {
      return has_word({role.kind}, kinds);
    };
    if (role.kind.empty()) return;  // A count; its array sees to it.
    argument.role = role.kind;
    if (is({"value", "reserved", "untyped", "unclassified", "string"})) {
      passed(role, form_.function->parameters[i], argument);
    } else if (is({"in", "inout", "report", "exchange", "out"})) {
      single(role, argument);
    } else if (is({"span", "bytes"})) {
      input_array(role, argument);
    } else {
      output_array(role, argument);
    }
    if (role.has("optional") || role.kind == "report") {
      argument.has_default = argument.goes_last = true;
    }
    plan_ownership(context_, form_, role, argument, wrapper_);
    if (is({"out"}) && argument.conversion == "handle" &&
        points_to_const(context_.inputs.history, argument.element)) {
      argument.conversion = "const_handle";
    }
  }

  static void require(bool holds, const Argument& argument, const std::string& what) {
    if (!holds) throw Misfit(ir::declare(argument.c_type, argument.c_name) + " is not " + what);
  }

  Argument& named(const std::string& c_name) {
    const auto found = std::find_if(all_.begin(), all_.end(), [&](const auto& argument) {
      return argument.is_passed && argument.c_name == c_name;
    });
    if (found == all_.end()) throw Misfit("there is no parameter \"" + c_name + "\"");
    return *found;
  }

  // Respells the C parameter names in an expression.
  std::string expression(const std::string& written) {
    std::string text;
    for (std::size_t start = 0; start < written.size();) {
      const auto end = std::min(written.find_first_of("+-*/()?:", start), written.size());
      const std::string word = written.substr(start, end - start);
      text += is_identifier(word) ? named(word).name : word;
      if (end < written.size()) {
        const std::string sign(1, written[end]);
        text += sign == "(" || sign == ")" ? sign : " " + sign + " ";
      }
      start = end + 1;
    }
    return text;
  }

  void retype(const std::string& name, Argument& argument) const {
    if (name.empty()) return;
    require(context_.type_of(argument.element).kind == Type::integer, argument, "an integer");
    const Type type = context_.type_of(name);
    if (name != "bool" && type.kind != Type::enumeration) {
      throw Misfit("\"" + name + "\" is neither bool nor an enum nor a family of flags");
    }
    argument.conversion = name == "bool" ? "boolean" : "enum";
    argument.type = name == "bool" ? name : type.cpp;
  }

  // A default as the header or the note writes it; the type's own zero needs no expression.
  static void set_default(const std::string& written, Argument& argument) {
    argument.has_default = true;
    const bool is_zero = has_word({written}, {"0", "NULL", "nullptr", "__null"});
    argument.default_value = is_zero ? "" : written;
  }

  void passed(const Role& role, const ir::Parameter& parameter, Argument& argument) const {
    set_value(context_, argument, argument.c_type);
    retype(role["type"], argument);
    if (role.kind == "string")
      require(ir::pointee(argument.c_type) == "const char", argument, "text");
    if (role.kind == "reserved") {
      require(context_.type_of(argument.c_type).kind == Type::integer, argument, "an integer");
    }
    if (role.has("default") || !parameter.default_value.empty()) {
      set_default(role.has("default") ? role["default"] : parameter.default_value, argument);
    } else if (role.kind == "reserved" ||
               (context_.type_of(role["type"]).is_flags && !role.has("required"))) {
      set_default("0", argument);
    }
  }

  // Sets the value that a pointer points to; `writes` asks that the C function may write it.
  void point(const std::string& element, bool writes, Argument& argument) const {
    const auto target = ir::pointee(argument.c_type);
    require(target && !(writes && ir::is_const(*target)), argument,
            writes ? "a pointer that can be written through" : "a pointer");
    require(element.empty() || *target == "void", argument, "a void pointer");
    set_value(context_, argument, element.empty() ? *target : element);
    argument.needs_cast = argument.conversion != "plain" || !(writes || ir::is_const(*target));
  }

  void single(const Role& role, Argument& argument) const {
    point(replace_all(role["element"], "*", " *"), role.kind != "in", argument);
    const Type::Kind kind = context_.type_of(argument.element).kind;
    require(kind != Type::nothing, argument, "a pointer to a known type");
    if (role.has("optional")) argument.role = "optional_" + role.kind;
    if (role.kind != "out" && role.kind != "exchange") return;
    argument.needs_cast = false;  // The wrapper holds a C value, and converts it afterwards.
    retype(role["type"], argument);
    if (role.kind == "out" && kind == Type::record) argument.role = "out_record";
    if (role.kind == "out" && argument.element == "const char *") {
      argument.conversion = "text";
      argument.type = "std::string";
    }
  }

  Argument& count_parameter(const Role& role) {
    Argument& count = named(role["count"]);
    const auto target = ir::pointee(count.c_type);
    count.by_address = target.has_value();
    set_value(context_, count, target.value_or(count.c_type));
    require(context_.type_of(count.element).kind == Type::integer, count, "a count");
    return count;
  }

  void input_array(const Role& role, Argument& argument) {
    point("", role.has("mutable"), argument);
    const bool is_void = argument.element == "void";
    require(is_void == (role.kind == "bytes"), argument, is_void ? "typed" : "a void pointer");
    if (role.has("mutable")) argument.role = "mutable_" + argument.role;
    argument.checks_length = true;
    if (!role.has("count")) {
      require(role.has("length"), argument, "given a count= or a length=");
      argument.length = expression(role["length"]);
      return;
    }
    Argument& count = count_parameter(role);
    require(!count.by_address, count, "a count by value");
    argument.length = count.name;
    const bool may_be_absent = role.has("optional") && has_required_span(role["count"]);
    if (may_be_absent) argument.role = "optional_" + argument.role;
    if (count.role == "count_of" || may_be_absent) return;
    count.role = "count_of";
    count.length = argument.name;
    // The first span sets the count; it only needs a check that the count's type could hold it.
    argument.checks_length = count.element != "size_t";
  }

  bool has_required_span(const std::string& count) const {
    return std::any_of(roles_.begin(), roles_.end(), [&](const Role& role) {
      return role.kind == "span" && role["count"] == count && !role.has("optional");
    });
  }

  void output_array(const Role& role, Argument& argument) {
    point("", true, argument);
    if (role.kind == "view") {
      const auto element = ir::pointee(argument.element);
      require(element.has_value(), argument, "a pointer to a pointer");
      const std::string pointer = argument.element;
      set_value(context_, argument, *element);
      argument.element = pointer;
      wrapper_.borrows = true;
    }
    if (argument.type == "void") argument.type = "char";
    if (role.has("type")) {
      require(role["type"] != "bool" && argument.element == "unsigned int", argument, "flags");
      retype(role["type"], argument);
      argument.needs_cast = true;
    }
    if (role.kind == "text" || role.has("text")) {
      require(argument.element == "char", argument, "a char buffer");
      if (role.kind == "query") argument.role = "query_text";
    }
    if (role.has("optional")) argument.role = "optional_query";
    require(role.kind != "text" || role.has("length"), argument, "given a length=");
    if (role.has("length")) argument.length = expression(role["length"]);
    if (role.has("count") || role.has("size")) {
      output_count(role, argument);
    } else {
      require(role.has("length"), argument, "given a count");
    }
  }

  void output_count(const Role& role, Argument& argument) {
    const auto hidden_count = [&]() -> Argument& {
      return all_.emplace_back(Argument{.name = argument.name + "_size",
                                        .c_type = "size_t",
                                        .element = "size_t",
                                        .is_passed = false});
    };
    Argument& count = role.has("count") ? count_parameter(role) : hidden_count();
    if (role.kind == "array") {
      if (count.role != "count_of") count.role = "count_given";
      if (count.by_address) argument.role = "array_up_to";
    } else {
      require(role.kind == "text" || role.has("size") || count.by_address, count, "a pointer");
      count.role = "count";
      count.length = role.kind == "text" ? argument.length : "0";
    }
    argument.length = count.name;
    if (role.kind == "query" && !wrapper_.probe) probe(role["size"], count);
    if (role.has("too_small")) allow_too_small(role);
  }

  // The status by which the function asks for more room, having said how much.
  void allow_too_small(const Role& role) {
    const std::string status = role["too_small"];
    if (role.has("size")) throw Misfit("too_small= goes with count=, not with size=");
    if (!is_c_value(context_.inputs.history, status)) throw Misfit("there is no status " + status);
    all_.push_back({.role = "too_small", .name = status, .is_passed = false});
  }

  void probe(const std::string& size_function, Argument& count) {
    wrapper_.probe = Probe{wrapper_.function, {}, static_cast<std::size_t>(&count - all_.data())};
    if (size_function.empty()) {
      for (std::size_t i = 0; i < roles_.size(); ++i) wrapper_.probe->arguments.push_back(i);
      return;
    }
    const FunctionForm* size = context_.function(size_function, form_.releases);
    if (size == nullptr || (form_.releases & ~size->releases).any()) {
      throw Misfit("there is no " + size_function + " wherever this function is");
    }
    wrapper_.probe->function = context_.qualified("raw::" + size->name);
    for (const auto& parameter : size->function->parameters) {
      const auto target = ir::pointee(parameter.type);
      if (target && !count.is_passed) count.element = *target;
      const auto source = std::find_if(all_.begin(), all_.end(), [&](const Argument& argument) {
        return target ? &argument == &count && count.element == *target
                      : argument.c_type == parameter.type;
      });
      if (source == all_.end()) throw Misfit(size_function + " takes other parameters");
      wrapper_.probe->arguments.push_back(static_cast<std::size_t>(source - all_.begin()));
    }
  }

  const Context& context_;
  const FunctionForm& form_;
  const Roles& roles_;
  Wrapper& wrapper_;
  std::vector<Argument>& all_;
};

}  // namespace

void apply_roles(const Context& context, const FunctionForm& form, const Roles& roles,
                 Wrapper& wrapper) {
  wrapper.per_mode = !form.function->per_thread_symbol.empty();
  Builder(context, form, roles, wrapper).build();
}

}  // namespace cubind::plan
