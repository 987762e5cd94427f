// Enums, structs, unions and typedefs, and the reason for each declaration that is none of these.
#pragma once

#include "ir/ir.hpp"
#include "parse/survey.hpp"
#include "parse/types.hpp"

namespace cubind::parse {

/// Adds all that the owned headers declare, except functions and macros.
void read_declarations(const Survey& survey, const Types& types, ir::Library& library);

}  // namespace cubind::parse
