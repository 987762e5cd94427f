#include "ir/type_text.hpp"

#include "support/text.hpp"

namespace cubind::ir {

std::string without_const(std::string_view type) {
  constexpr std::string_view keyword = "const";
  if (type.ends_with("*const")) return std::string(type.substr(0, type.size() - keyword.size()));
  if (type.starts_with("const ") && type.find_first_of("*[") == std::string_view::npos) {
    return std::string(type.substr(keyword.size() + 1));
  }
  return std::string(type);
}

bool is_const(std::string_view type) { return without_const(type) != type; }

std::optional<std::string> pointee(std::string_view type) {
  const std::string pointer = without_const(type);
  if (!pointer.ends_with('*') || pointer.find('(') != std::string::npos) return std::nullopt;
  return std::string(trim(std::string_view(pointer).substr(0, pointer.size() - 1)));
}

std::string declare(std::string_view type, std::string_view name) {
  auto place = type.find_first_of("([");
  const std::string head(trim(type.substr(0, place)));
  const std::string base = replace_all(replace_all(head, " *", "*"), "*const", "* const");
  if (place == std::string_view::npos) return name.empty() ? base : base + " " + std::string(name);
  const auto start = place;
  if (type.substr(place).starts_with("(*"))
    place = std::min(type.find_first_of("[)", place), type.size());
  const bool needs_space = !name.empty() && type.substr(0, place).ends_with("const");
  return base + " " + std::string(type.substr(start, place - start)) + (needs_space ? " " : "") +
         std::string(name) + std::string(type.substr(place));
}

std::vector<std::string> identifiers_in(std::string_view type) {
  std::vector<std::string> names;
  for (std::size_t start = 0; start < type.size();) {
    const auto end = std::min(type.find_first_of(" *&[](),.:", start), type.size());
    if (is_identifier(type.substr(start, end - start))) {
      names.emplace_back(type.substr(start, end - start));
    }
    start = end + 1;
  }
  return names;
}

}  // namespace cubind::ir
