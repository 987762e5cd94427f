// Taking apart and putting together the IR's type spellings.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cubind::ir {

/// Without the const that applies to the object itself: `char *const` gives `char *`.
std::string without_const(std::string_view type);
bool is_const(std::string_view type);

/// What a data pointer points to, const included; nothing for any other type.
std::optional<std::string> pointee(std::string_view type);

/// A declaration of `name`, as C++ programmers space it: `int* count`, `void (*done)(int)`.
std::string declare(std::string_view type, std::string_view name);

/// The identifiers in a type, keywords included.
std::vector<std::string> identifiers_in(std::string_view type);

}  // namespace cubind::ir
