// The names and signatures that programs may rely on: specs/published/ctk<major>/<library>.json.
#pragma once

#include <map>
#include <set>
#include <string>

#include "support/json.hpp"

namespace cubind::spec {

struct Published {
  /// C name to C++ name. A member of a result struct has the key `function.index`.
  std::map<std::string, std::string> names;
  /// What each enum's enumerators drop. A new enumerator cannot move it, so it renames no sibling.
  std::map<std::string, std::string> prefixes;
  /// Of checked wrappers, without parameter names.
  std::set<std::string> signatures;
};

Published read_published(const Node& root);
std::string to_json(const Published& published);

}  // namespace cubind::spec
