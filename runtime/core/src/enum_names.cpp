#include <cstdio>
#include <cubind/detail/enum_names.hpp>

namespace cubind::detail {

const enumerator_name& find_enumerator(const enumerator_name* table, long long value) noexcept {
  while (table->name != nullptr && table->value != value) ++table;
  return *table;
}

std::string enum_to_string(const enumerator_name* table, long long value) {
  const char* name = find_enumerator(table, value).name;
  return name != nullptr ? name : std::to_string(value);
}

std::string flags_to_string(const enumerator_name* table, long long value) {
  if (value == 0 || find_enumerator(table, value).name != nullptr) {
    return enum_to_string(table, value);
  }
  std::string text;
  unsigned long long unnamed = 0;
  for (unsigned long long bit = 1; bit != 0; bit <<= 1U) {
    if ((static_cast<unsigned long long>(value) & bit) == 0) continue;
    if (const char* name = find_enumerator(table, static_cast<long long>(bit)).name) {
      text.append(text.empty() ? "" : " | ").append(name);
    } else {
      unnamed |= bit;
    }
  }
  if (unnamed == 0) return text;
  char digits[sizeof("0x") + 2 * sizeof(unnamed)];
  std::snprintf(digits, sizeof(digits), "0x%llx", unnamed);
  return text.append(text.empty() ? "" : " | ").append(digits);
}

}  // namespace cubind::detail
