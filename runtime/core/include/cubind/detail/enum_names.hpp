// The table behind `to_string` and `native_name`.
#pragma once

#include <cstddef>
#include <string>

namespace cubind::detail {

struct enumerator_name {
  long long value;
  const char* name;    ///< Null in the row that ends a table.
  const char* native;  ///< The C name.
};

/// The first row with the value, or the ending row.
const enumerator_name& find_enumerator(const enumerator_name* table, long long value) noexcept;

/// The enumerator's name; the number if it has none.
std::string enum_to_string(const enumerator_name* table, long long value);

/// Names joined by " | ", with any bits that have none in hexadecimal.
std::string flags_to_string(const enumerator_name* table, long long value);

}  // namespace cubind::detail
