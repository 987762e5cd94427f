// Enums, structs, unions and typedefs, and the reason for each declaration that is none of these.
#pragma once

#include "ir/ir.hpp"
#include "parse/survey.hpp"
#include "parse/types.hpp"

namespace cubind::parse {

/// Adds all that the owned headers declare, except functions and macros.
void read_declarations(const Survey& survey, const Types& types, ir::Library& library);

std::vector<CXCursor> enumerators_of(CXCursor enumeration);

/// For each enumerator of an owned enum, its comments with their delimiters.
std::vector<std::string> enumerator_comments(const Declaration& declaration,
                                             const std::vector<CXCursor>& enumerators);

}  // namespace cubind::parse
