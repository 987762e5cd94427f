#include "render/data.hpp"

#include <charconv>
#include <limits>
#include <nlohmann/json.hpp>

namespace cubind::render {

using nlohmann::json;

void Keys::keep(std::string_view name, Data value) {
  if (all_ != nullptr) {
    all_->insert_or_assign(std::string(name), std::move(value));
  } else {
    found_ = std::move(value);
  }
}

void describe(const Data::Members& members, Keys& key) {
  for (const auto& [name, value] : members) key(name, value);
}

void describe(const json& object, Keys& key) {
  for (const auto& [name, value] : object.get_ref<const json::object_t&>()) key(name, value);
}

Data Data::of_json(const json& value, const Owner& owner) {
  if (value.is_null()) return {};
  if (value.is_boolean()) return of(value.get<bool>());
  if (value.is_string()) return of(value.get_ref<const std::string&>(), nullptr, owner);
  if (value.is_array()) return of(value.get_ref<const json::array_t&>(), nullptr, owner);
  if (value.is_object()) return object(value, nullptr, owner);
  const bool fits = value.is_number_unsigned()
                        ? value.get<std::uint64_t>() <= std::numeric_limits<std::int64_t>::max()
                        : value.is_number_integer();
  return fits ? of(value.get<std::int64_t>()) : Data(&value, owner);
}

const Data::List* Data::list() const {
  const auto* found = std::get_if<const List*>(&value_);
  return found != nullptr ? *found : nullptr;
}

std::optional<Data> Data::find(std::string_view key) const {
  if (const auto* object = std::get_if<Object>(&value_)) {
    Keys keys(object->scene, owner_);
    keys.wanted_ = key;
    object->describe(object->value, keys);
    return std::move(keys.found_);
  }
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(key.begin(), key.end(), index);
  if (list() == nullptr || error != std::errc() || end != key.end() || index >= list()->size())
    return std::nullopt;
  return (*list())[index];
}

Data::Members Data::members() const {
  Members all;
  const auto& object = std::get<Object>(value_);
  Keys keys(object.scene, owner_);
  keys.all_ = &all;
  object.describe(object.value, keys);
  return all;
}

Data Data::emptied() const {
  static const std::array<json, 2> none{json::array(), json::object()};
  if (list() != nullptr || is_object()) return of(none.at(is_object() ? 1 : 0));
  return text() != nullptr ? of("") : of(json(to_json().type()));
}

json Data::to_json() const {
  if (boolean() != nullptr) return *boolean();
  if (integer() != nullptr) return *integer();
  if (text() != nullptr) return *text();
  if (const auto* number = std::get_if<const json*>(&value_)) return **number;
  json whole;
  if (list() != nullptr) {
    whole = json::array();
    for (const Data& item : *list()) whole.push_back(item.to_json());
  } else if (is_object()) {
    whole = json::object();
    for (const auto& [name, value] : members()) whole[name] = value.to_json();
  }
  return whole;
}

}  // namespace cubind::render
