// Spells a wrapper's pieces from templates/roles.json: one short template for each role and slot.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "plan/wrappers/wrapper.hpp"
#include "support/json.hpp"

namespace cubind::render {

class Spelling {
 public:
  explicit Spelling(const Node& roles);

  /// The argument's text for a slot, such as "parameter" or "local"; empty if its role has none.
  std::string slot(const std::string& slot, const plan::Argument& argument) const;

  /// What the C function is given, in the real call or in the probe before it.
  std::string passed(const plan::Argument& argument, bool in_probe) const;
  /// A declaration for the wrapper's parameter list.
  std::string parameter(const plan::Argument& argument, bool with_default) const;
  std::string result_type(const plan::Argument& argument) const;
  std::string result(const plan::Argument& argument) const;

 private:
  std::string fill(const Node& text, const plan::Argument& argument,
                   const std::string& inner) const;
  std::string variable(std::string_view name, const Node& text, const plan::Argument& argument,
                       const std::string& inner) const;
  const Node* find(const std::string& key) const;
  std::string wrap(const std::string& key, const plan::Argument& argument,
                   const std::string& inner) const;

  Node root_;
  std::map<std::string, Node> texts_;  ///< By "section.entry.slot".
};

}  // namespace cubind::render
