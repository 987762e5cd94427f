// The exceptions to the general rules, as read from specs/annotations/<library>/.
// docs/annotations.md describes the format.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/json.hpp"

namespace cubind::spec {

/// A parameter's role as written: `span count=numOptions optional`.
struct RoleNote {
  std::string kind;
  std::map<std::string, std::string> options;

  bool has(const std::string& option) const { return options.contains(option); }
  std::string operator[](const std::string& option) const {
    return has(option) ? options.at(option) : std::string();
  }
};

struct ParameterNote {
  std::vector<std::string> names;  ///< Any of these; a header may respell one.
  bool where_present = false;      ///< The function may lack it.
  RoleNote role;
};

struct FunctionNote {
  std::string pattern;
  std::vector<ParameterNote> parameters;
  std::string not_ready;
  /// Set where this describes a further wrapper: the prefix of its name, empty for an overload.
  std::optional<std::string> variant;
  Node source;
};

struct HandleNote {
  std::string name;
  std::string type;
  std::vector<std::string> parameters;  ///< Where the type alone is no handle: `int device`.
  std::vector<std::string> traits;
  Node source;
};

struct FlagsNote {
  std::string name;
  std::vector<std::string> constants;  ///< Patterns.
  Node source;
};

struct OwnerNote {
  std::string name;
  std::string holds;  ///< A C type.
  std::string release;
  std::string member;
  bool zero_is_valid = false;
  std::optional<Node> source;  ///< None for an owner that the general rule found.
};

struct Annotations {
  std::map<std::string, std::string> names;  ///< C name to C++ name.
  std::vector<HandleNote> handles;
  std::vector<FlagsNote> flags;
  std::vector<OwnerNote> owners;
  std::vector<FunctionNote> functions;
};

/// Adds what one file, or the "annotations" key of a library spec, says.
void read_annotations(const Node& root, Annotations& into);

/// Every file of a folder, by name. A folder that does not exist has none.
Annotations read_annotation_folder(const std::filesystem::path& folder);

/// Checks that an entry gives its "reason".
void require_reason(const Node& entry);

}  // namespace cubind::spec
