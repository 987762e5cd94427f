// ABI versions: the number under which a library hands out each symbol.
#pragma once

#include <filesystem>

#include "ir/ir.hpp"

namespace cubind::parse {

/// Takes them from the names of the header's `PFN_` typedefs. Throws InputError if that header is
/// of another release than the functions.
void add_abi_versions(const std::filesystem::path& header, ir::Library& library);

}  // namespace cubind::parse
