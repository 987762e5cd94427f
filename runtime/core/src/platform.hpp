// The operating system's dynamic loader.
#pragma once

#include <cubind/detail/function.hpp>
#include <string>

namespace cubind::detail {

/// Null if none of the library's files opens; `cause`, if given, then gets the system's reason.
CUBIND_HIDDEN void* open_library(const library& wanted, std::string* cause) noexcept;
CUBIND_HIDDEN void* find_symbol(void* handle, const char* name) noexcept;
/// The file that a symbol of an open library came from; empty if the system will not say.
CUBIND_HIDDEN std::string file_of(void* handle, const char* symbol_name);

}  // namespace cubind::detail
