// The attributes of one family: what the headers and specs/ say of each, and so its type.
#pragma once

#include "plan/draft.hpp"

namespace cubind::plan {

struct Attribute {
  std::string c_name;
  bool has_id = true;
  std::int64_t value = 0;
  bool deprecated = false;
  ir::Releases releases;
  spec::AttributeNote note;  ///< Filled from the headers first, then from the exceptions.
};

/// Every enumerator of the family, then every member of its struct that none stands for. Aliases
/// come back marked as omitted.
std::vector<Attribute> gather_attributes(Draft& draft, const spec::FamilyNote& family);

/// `storage` is what the accessors' prototypes say. Where the width is unknown, reports that and
/// gives nothing.
std::optional<Property> typed_property(Draft& draft, const spec::FamilyNote& family,
                                       const Attribute& attribute, const ir::Type& storage);

}  // namespace cubind::plan
