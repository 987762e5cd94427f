// Whether two spellings of a type, from two releases, mean the same to a compiler and to a linker.
#include "history/diff/sides.hpp"
#include "support/text.hpp"

namespace cubind::history {
namespace {

constexpr int deepest = 16;  // A stored file could hold a cycle.

// The IR describes x86-64 Linux.
const std::map<std::string_view, std::string_view>& standard_typedefs() {
  static const std::map<std::string_view, std::string_view> table{
      {"int8_t", "signed char"},   {"uint8_t", "unsigned char"},
      {"int16_t", "short"},        {"uint16_t", "unsigned short"},
      {"int32_t", "int"},          {"uint32_t", "unsigned int"},
      {"int64_t", "long"},         {"uint64_t", "unsigned long"},
      {"intptr_t", "long"},        {"uintptr_t", "unsigned long"},
      {"size_t", "unsigned long"}, {"ptrdiff_t", "long"}};
  return table;
}

// Zero for a type that is no integer.
int integer_size(std::string_view base) {
  for (const std::string_view sign : {"unsigned ", "signed "}) {
    if (base.starts_with(sign)) base.remove_prefix(sign.size());
  }
  static const std::map<std::string_view, int> sizes{{"bool", 1}, {"char", 1}, {"short", 2},
                                                     {"int", 4},  {"long", 8}, {"long long", 8}};
  const auto found = sizes.find(base);
  return found == sizes.end() ? 0 : found->second;
}

template <class Declaration>
const Declaration* in_side(const Side& side, std::vector<Declaration> ir::Library::*list,
                           const std::string& name) {
  for (const auto* library : side) {
    if (const auto* found = named(library->*list, name)) return found;
  }
  return nullptr;
}

Layers without_outer_const(Layers type) {
  if (type.size() > 1 && type.back() == "const") type.pop_back();
  return type;
}

Layers without_any_const(Layers type) {
  std::erase(type, "const");
  return type;
}

// C++'s rule: const may be added at a level of a pointer if every level outside it is const.
bool only_adds_const(Layers from, Layers to) {
  if (without_any_const(from) != without_any_const(to)) return false;
  bool outside_is_const = true;
  while (from.size() > 1) {
    from.pop_back();
    to.pop_back();
    const bool was_const = from.back() == "const";
    const bool is_const = to.back() == "const";
    if (was_const != is_const && (was_const || !outside_is_const)) return false;
    outside_is_const = outside_is_const && is_const;
    from = without_outer_const(from);
    to = without_outer_const(to);
  }
  return true;
}

bool is_void_pointer(const Layers& type) { return without_any_const(type) == Layers{"void", "*"}; }

bool converts(const Types& source, const Layers& from, const Layers& to) {
  if (from.size() == 1 && to.size() == 1 && integer_size(to[0]) != 0) {
    const auto* enumeration = source.enumeration(from[0]);
    const int size = integer_size(enumeration != nullptr ? enumeration->underlying : from[0]);
    return size != 0 && size <= integer_size(to[0]);
  }
  if (from.back() != "*" || to.back() != "*") return false;
  if (is_void_pointer(to)) return to[1] == "const" || from[from.size() - 2] != "const";
  return only_adds_const(from, to);
}

}  // namespace

const ir::Record* Types::record(const std::string& name) const {
  return in_side(side_, &ir::Library::records, name);
}

const ir::Enum* Types::enumeration(const std::string& name) const {
  return in_side(side_, &ir::Library::enums, name);
}

const ir::Typedef* Types::alias(const std::string& name) const {
  return in_side(side_, &ir::Library::typedefs, name);
}

Layers Types::layers(std::string_view type, int depth) const {
  if (type.find('(') != std::string_view::npos) {
    // A function's type stays one piece, in which each type is resolved.
    std::string resolved;
    for (std::size_t start = 0; start < type.size();) {
      const auto end = std::min(type.find_first_of("(),", start), type.size());
      resolved += join(layers(trim(type.substr(start, end - start)), depth), " ");
      resolved += type.substr(end, 1);
      start = end + 1;
    }
    return {resolved};
  }
  constexpr std::string_view keyword = "const ";
  const bool is_const = type.starts_with(keyword);
  if (is_const) type.remove_prefix(keyword.size());
  const auto end = std::min(type.find_first_of("*["), type.size());
  const std::string base(trim(type.substr(0, end)));

  Layers result{base};
  if (const auto* other = alias(base); other != nullptr && depth < deepest) {
    result = layers(other->type, depth + 1);
  } else if (standard_typedefs().contains(base)) {
    result = {std::string(standard_typedefs().at(base))};
  }
  if (is_const && result.back() != "const") result.emplace_back("const");
  const std::string rest = replace_all(std::string(type.substr(end)), "*", " * ");
  for (auto& layer : split(replace_all(rest, "[", " ["), ' ')) {
    if (!layer.empty()) result.push_back(std::move(layer));
  }
  return result;
}

std::string Types::shape(const Layers& type, int depth) const {
  Layers bare = without_any_const(type);
  if (bare.empty()) return {};
  std::string& base = bare[0];
  if (const auto* values = enumeration(base)) base = values->underlying;
  if (const int size = integer_size(base); size != 0) {
    base = std::to_string(size);
  } else if (const auto* fields = record(base); fields != nullptr && !fields->opaque) {
    // Behind a member's pointer the name must do, since a record may point to itself.
    if (depth == 0 || (bare.back() != "*" && depth < deepest)) {
      base = std::to_string(fields->size) + shape(fields->fields, depth + 1);
    }
  }
  return join(bare, "");
}

std::string Types::shape(const std::vector<ir::Field>& fields, int depth) const {
  std::string text = "{";
  for (const auto& field : fields) {
    text += std::to_string(field.offset) + ":" + std::to_string(field.bit_width) + ":";
    text += field.fields.empty() ? shape(layers(field.type), depth) : shape(field.fields, depth);
    text += ';';
  }
  return text + "}";
}

Relation Comparison::relate(const std::string& old_type, const std::string& new_type) const {
  // Where a name has a new meaning, its own declaration reports that, once.
  if (old_type == new_type) return {true, true, true, true};
  const Layers now = after.layers(new_type);
  if (after.layers(old_type) == now) return {true, true, true, true};
  return relate(before.layers(old_type), now);
}

Relation Comparison::relate(const Layers& old_type, const Layers& new_type) const {
  if (old_type == new_type) return {true, true, true, true};
  const Layers was = without_outer_const(old_type);
  const Layers now = without_outer_const(new_type);
  const bool are_pointers = was.back() == "*" && now.back() == "*";
  return {.same = false,
          .same_bytes = without_any_const(was) == without_any_const(now) ||
                        (are_pointers && (is_void_pointer(was) || is_void_pointer(now))) ||
                        before.shape(was) == after.shape(now),
          .accepts = was == now || converts(before, was, now),
          .yields = was == now || converts(after, now, was)};
}

}  // namespace cubind::history
