// Facts out of documentation comments. Nothing of their wording is kept.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "parse/source.hpp"

namespace cubind::parse {

/// Which Doxygen group is open at each place of a header.
class Groups {
 public:
  explicit Groups(std::span<const Comment> comments);
  /// The group of the function at `offset`, whose own comment may name another.
  std::string at(std::size_t offset, std::string_view comment) const;

 private:
  std::map<std::size_t, std::string_view> open_from_;
};

struct ParameterNote {
  std::string direction;
  bool nullable = false;
  bool zero = false;
  bool many = false;
  bool many_unless_named_array = false;  ///< It says "array", which may be the name of its type.
};

/// What each `\param` paragraph of a function's comment says, by the parameter's name.
std::map<std::string, ParameterNote> read_parameter_notes(std::string_view comment);

struct EnumeratorNote {
  bool deprecated = false;
  std::vector<std::string> value_type;  ///< Its words and stars; not yet known to be a C type.
  std::string value_member;
};

EnumeratorNote read_enumerator_note(std::string_view comment);

/// The words that open the items of a comment's lists, as in `- ::NAME: its meaning`.
std::vector<std::string_view> list_heads(std::string_view comment);

}  // namespace cubind::parse
