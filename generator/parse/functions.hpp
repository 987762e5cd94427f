// Functions: their signatures, default arguments, per-thread variants and documented facts.
#pragma once

#include "ir/ir.hpp"
#include "parse/symbols.hpp"
#include "parse/types.hpp"

namespace cubind::parse {

/// `per_thread` is null for a library without that mode; its declarations are not used.
void read_functions(const Symbols& legacy, const Symbols* per_thread, const Types& types,
                    ir::Library& library);

}  // namespace cubind::parse
