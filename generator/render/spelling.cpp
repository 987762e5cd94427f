#include "render/spelling.hpp"

#include "ir/type_text.hpp"
#include "support/text.hpp"

namespace cubind::render {

Spelling::Spelling(const Node& roles) : root_(roles) {
  roles.check_format(1);
  roles.allow({"format", "roles", "conversions", "wrappers"});
  for (const auto& [role, slots] : roles["roles"].members()) {
    slots.allow({"parameter", "count", "check", "local", "probe", "resize", "argument", "finish",
                 "result_type", "result"});
    for (const auto& [slot, text] : slots.members())
      texts_.emplace("roles." + role + "." + slot, text);
  }
  for (const auto& [conversion, ways] : roles["conversions"].members()) {
    ways.allow({"to_c", "from_c"});
    for (const auto& [way, text] : ways.members()) {
      if (text.text().find("_c$>") != std::string::npos)
        text.fail("a conversion cannot use another");
      texts_.emplace("conversions." + conversion + "." + way, text);
    }
  }
  for (const auto& [name, text] : roles["wrappers"].members())
    texts_.emplace("wrappers." + name, text);
}

const Node* Spelling::find(const std::string& key) const {
  const auto found = texts_.find(key);
  return found == texts_.end() ? nullptr : &found->second;
}

std::string Spelling::wrap(const std::string& key, const plan::Argument& argument,
                           const std::string& inner) const {
  const Node* text = find(key);
  if (text == nullptr) root_.fail("\"" + key + "\" is missing; copy it from cubind's roles.json");
  return fill(*text, argument, inner);
}

std::string Spelling::variable(std::string_view name, const Node& text,
                               const plan::Argument& argument, const std::string& inner) const {
  if (name == "name") return argument.name;
  if (name == "it") return inner;
  if (name == "type") return argument.type;
  if (name == "element") return ir::declare(argument.element, "");
  if (name == "c_type") return ir::declare(ir::without_const(argument.c_type), "");
  if (name == "c_declaration") return ir::declare(argument.c_type, argument.name);
  if (name == "declaration") {
    return ir::declare(argument.conversion == "plain" ? argument.element : argument.type,
                       argument.name);
  }
  if (name == "const_type") {
    return argument.type.ends_with('*') ? argument.type + " const" : "const " + argument.type;
  }
  if (name == "length") return argument.length;
  if (name == "owner") return argument.owner;
  if (name == "owner_state") return join(argument.owner_state, ", ");
  if (name == "releases") {
    std::vector<std::string> types;
    for (const auto& owner : argument.releases)
      types.push_back(wrap("wrappers.release_type", {}, owner));
    return join(types, ", ");
  }
  // `to_c` converts the argument itself; `to_c:.get()` converts its name with that added.
  const auto colon = std::min(name.find(':'), name.size());
  const std::string way(name.substr(0, colon));
  if (way == "to_c" || way == "from_c") {
    const std::string operand =
        argument.name + std::string(name.substr(std::min(colon + 1, name.size())));
    return wrap("conversions." + argument.conversion + "." + way, argument, operand);
  }
  text.fail("unknown variable \"" + std::string(name) + "\"; did you mean \"" +
            nearest(name, {"name", "it", "type", "element", "c_type", "c_declaration",
                           "declaration", "const_type", "length", "owner", "owner_state",
                           "releases", "to_c", "from_c"}) +
            "\"?");
}

std::string Spelling::fill(const Node& text, const plan::Argument& argument,
                           const std::string& inner) const {
  const std::string_view pattern = text.text();
  std::string filled;
  for (std::size_t at = 0;;) {
    const auto open = pattern.find("<$", at);
    filled += pattern.substr(at, open - at);
    if (open == std::string_view::npos) return filled;
    const auto close = pattern.find("$>", open + 2);
    if (close == std::string_view::npos) text.fail("a <$ is never closed; add $>");
    filled += variable(trim(pattern.substr(open + 2, close - open - 2)), text, argument, inner);
    at = close + 2;
  }
}

std::string Spelling::slot(const std::string& slot, const plan::Argument& argument) const {
  if (slot == "check" && !argument.checks_length) return {};
  const Node* text = find("roles." + argument.role + "." + slot);
  return text != nullptr ? fill(*text, argument, {}) : std::string();
}

std::string Spelling::passed(const plan::Argument& argument, bool in_probe) const {
  if (in_probe && find("roles." + argument.role + ".probe") != nullptr)
    return slot("probe", argument);
  std::string text = wrap("roles." + argument.role + ".argument", argument, {});
  if (argument.by_address) return wrap("wrappers.address", argument, text);
  return argument.needs_cast ? wrap("wrappers.cast", argument, text) : text;
}

std::string Spelling::parameter(const plan::Argument& argument, bool with_default) const {
  std::string text = wrap("roles." + argument.role + ".parameter", argument, {});
  if (!with_default || !argument.has_default) return text;
  if (argument.default_value.empty()) return text + wrap("wrappers.zero_default", argument, {});
  return text + wrap("wrappers.default", argument,
                     wrap("conversions." + argument.conversion + ".from_c", argument,
                          argument.default_value));
}

std::string Spelling::result_type(const plan::Argument& argument) const {
  return argument.owner.empty() ? slot("result_type", argument) : argument.owner;
}

std::string Spelling::result(const plan::Argument& argument) const {
  std::string text = slot("result", argument);
  if (argument.owner.empty()) return text;
  return wrap(argument.owner_state.empty() ? "wrappers.owner" : "wrappers.owner_with_state",
              argument, text);
}

}  // namespace cubind::render
