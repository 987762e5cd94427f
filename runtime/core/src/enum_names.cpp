#include <cstdio>
#include <cstring>
#include <cubind/detail/enum_names.hpp>

namespace cubind::detail {

enumerator_names find_enumerator(enum_table table, long long value) noexcept {
  for (const char* name = table.names; *name != '\0'; ++table.values) {
    const char* native = name + std::strlen(name) + 1;
    if (*table.values == value) return {name, native};
    name = native + std::strlen(native) + 1;
  }
  return {nullptr, nullptr};
}

std::string enum_to_string(enum_table table, long long value) {
  const char* name = find_enumerator(table, value).name;
  return name != nullptr ? name : std::to_string(value);
}

std::string flags_to_string(enum_table table, long long value) {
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
