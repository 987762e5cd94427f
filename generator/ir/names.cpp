#include "ir/names.hpp"

#include <algorithm>

namespace cubind::ir {

bool has_prefix(std::string_view name, std::string_view prefix) {
  name.remove_prefix(std::min(name.find_first_not_of('_'), name.size()));
  return name.size() > prefix.size() && name.starts_with(prefix) &&
         (prefix.ends_with('_') || name[prefix.size()] < 'a' || name[prefix.size()] > 'z');
}

std::pair<std::string, int> split_version(const std::string& name) {
  constexpr std::size_t most_digits = 9;
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  const std::size_t count = name.size() - digits;
  if (count == 0 || count > most_digits || !name.substr(0, digits).ends_with("_v"))
    return {name, 1};
  return {name.substr(0, digits - 2), std::stoi(name.substr(digits))};
}

}  // namespace cubind::ir
