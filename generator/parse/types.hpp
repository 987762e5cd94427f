// Spells types in the IR's normal form. libclang's own spelling differs between its versions.
#pragma once

#include <stdexcept>
#include <string>
#include <unordered_set>
#include <vector>

#include "ir/type.hpp"
#include "parse/survey.hpp"

namespace cubind::parse {

/// The IR cannot express this declaration; the message is its reason in `skipped`.
class Inexpressible : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Types {
 public:
  explicit Types(const Survey& survey);

  /// Each throws Inexpressible.
  ir::Type read(CXType type) const;
  /// As it counts in a function's type: arrays are pointers, and outer qualifiers go.
  ir::Type read_parameter(CXType type) const { return ir::Type::parse(spell_parameter(type)); }

  /// What a C user calls a struct, union or enum; empty if it has no name.
  std::string name_of(CXCursor tag) const;
  /// The type under that name, whose typedef may add an alignment.
  CXType named_type(CXCursor tag) const;

  /// Words and stars from a comment, in normal form; empty if they are no C type.
  ir::Type read_words(const std::vector<std::string>& words) const;

 private:
  std::string spell_parameter(CXType type) const;
  std::string spell(CXType type, const std::string& declarator, bool qualified) const;
  std::string spell_function(CXType type, const std::string& declarator) const;
  std::string spell_pointer(CXType pointee, std::string declarator) const;
  std::string scoped_name(CXCursor declaration) const;

  CursorMap<const Declaration*> naming_typedefs_;
  std::unordered_set<std::string> type_names_;
};

/// Empty if the struct, union or enum has no tag.
std::string tag_of(CXCursor tag);

bool is_tag(CXCursor cursor);
bool is_typedef(CXCursor cursor);
bool is_array(CXType type);
bool is_integer(CXType type);
bool is_unsigned(CXType type);

/// Without the `struct` or `enum` keyword that may have been written before it.
CXType without_keyword(CXType type);

}  // namespace cubind::parse
