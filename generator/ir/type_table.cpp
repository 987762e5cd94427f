#include "ir/type_table.hpp"

namespace cubind::ir {

const Fundamental* fundamental(const Type& type) {
  using enum Fundamental::Kind;
  static const std::unordered_map<std::string_view, Fundamental> table{
      {"void", {nothing, 0}},
      {"bool", {integer, 1}},
      {"char", {character, 1}},
      {"signed char", {character, 1}},
      {"unsigned char", {character, 1}},
      {"short", {integer, 2}},
      {"unsigned short", {integer, 2}},
      {"int", {integer, 4}},
      {"unsigned int", {integer, 4}},
      {"unsigned", {integer, 4, "unsigned int"}},
      {"long", {integer, 8}},
      {"unsigned long", {integer, 8}},
      {"long long", {integer, 8}},
      {"unsigned long long", {integer, 8}},
      {"float", {floating, 4}},
      {"double", {floating, 8}},
      {"long double", {floating, 16}},
      {"int8_t", {character, 1, "signed char"}},
      {"uint8_t", {character, 1, "unsigned char"}},
      {"int16_t", {integer, 2, "short"}},
      {"uint16_t", {integer, 2, "unsigned short"}},
      {"int32_t", {integer, 4, "int"}},
      {"uint32_t", {integer, 4, "unsigned int"}},
      {"int64_t", {integer, 8, "long"}},
      {"uint64_t", {integer, 8, "unsigned long"}},
      {"intptr_t", {integer, 8, "long"}},
      {"uintptr_t", {integer, 8, "unsigned long"}},
      {"ptrdiff_t", {integer, 8, "long"}},
      {"size_t", {integer, 8, "unsigned long"}}};
  const auto found = table.find(type.name());
  return found != table.end() ? &found->second : nullptr;
}

void TypeTable::add(const Library& library) {
  for (const auto& alias : library.typedefs) add(alias);
  for (const auto& record : library.records) add(record);
  for (const auto& values : library.enums) add(values);
}

void TypeTable::merge(const TypeTable& other) {
  typedefs_.insert(other.typedefs_.begin(), other.typedefs_.end());
  records_.insert(other.records_.begin(), other.records_.end());
  enums_.insert(other.enums_.begin(), other.enums_.end());
}

Type TypeTable::canonical(const Type& type, int depth) const {
  if (type.kind() != Type::Kind::named) {
    std::vector<Type> parameters;
    for (const Type& parameter : type.parameters())
      parameters.push_back(canonical(parameter, depth));
    return type.with_parts(canonical(type.target(), depth), std::move(parameters));
  }
  Type meant = type;
  if (const Typedef* other = alias(type.name()); other != nullptr && depth < longest_chain) {
    // A function's parameters could double the work at every step.
    meant = canonical(other->type, depth + (other->type.names().size() > 1 ? 8 : 1));
  } else if (const Fundamental* known = fundamental(type); known && !known->stands_for.empty()) {
    meant = Type::parse(known->stands_for);
  }
  return type.is_const() ? meant.with_const() : meant;
}

}  // namespace cubind::ir
