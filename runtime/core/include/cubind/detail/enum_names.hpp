// The table behind `to_string` and `native_name`.
#pragma once

#include <string>

namespace cubind::detail {

/// The names are one array of their own, which the linker can drop; it cannot drop literals.
struct enum_table {
  const long long* values;
  const char* names;  ///< For each value, the C++ name and the C name, each ending in NUL; then "".
};

struct enumerator_names {
  const char* name;
  const char* native;
};

/// Those of the first enumerator with the value; null if there is none.
enumerator_names find_enumerator(enum_table table, long long value) noexcept;

/// The enumerator's name; the number if it has none.
std::string enum_to_string(enum_table table, long long value);

/// Names joined by " | ", with any bits that have none in hexadecimal.
std::string flags_to_string(enum_table table, long long value);

}  // namespace cubind::detail
