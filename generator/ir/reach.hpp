// Which types a set of declarations depends on.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "ir/ir.hpp"

namespace cubind::ir {

/// The names of the enums, records and typedefs that `roots` reach through signatures, members and
/// typedefs, behind pointers too. A root is a function's name or symbol, a constant, a type (which
/// reaches itself) or an enumerator (which reaches its enum); any other root reaches nothing. Where
/// several libraries declare a name, every declaration is followed.
std::set<std::string> reach(const std::vector<const Library*>& libraries,
                            const std::vector<std::string>& roots);

/// The identifiers in the types of these members, and of members defined in place.
std::vector<std::string> identifiers_in(const std::vector<Field>& fields);
/// The identifiers in the types of a signature.
std::vector<std::string> identifiers_in(const Function& function);

}  // namespace cubind::ir
