// What a template sees. An object computes a key when it is asked for it, and copies nothing.
#pragma once

#include <map>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "ir/release.hpp"

namespace cubind::render {

class Keys;
struct Scene;

/// A value as in JSON. It refers to an lvalue that it is made from, and keeps an rvalue.
class Data {
 public:
  using List = std::vector<Data>;
  using Members = std::map<std::string, Data>;
  using Owner = std::shared_ptr<const void>;

  Data() = default;  ///< Null.

  /// An object's type needs a `describe(const T&, Keys&)`, which is given `scene`.
  template <class T>
  static Data of(T&& value, const Scene* scene = nullptr, const Owner& owner = {});

  // Null if it is of another kind.
  const bool* boolean() const { return std::get_if<bool>(&value_); }
  const std::int64_t* integer() const { return std::get_if<std::int64_t>(&value_); }
  const std::string_view* text() const { return std::get_if<std::string_view>(&value_); }
  const List* list() const;
  bool is_object() const { return std::holds_alternative<Object>(value_); }

  /// A key of an object, or an index of a list.
  std::optional<Data> find(std::string_view key) const;
  Members members() const;
  /// The empty, zero or false value of its kind.
  Data emptied() const;
  /// Computes every key.
  nlohmann::json to_json() const;

 private:
  struct Object {
    const void* value;
    void (*describe)(const void*, Keys&);
    const Scene* scene;
  };
  using Value =
      std::variant<std::monostate, bool, std::int64_t, std::string_view, const List*, Object,
                   const nlohmann::json*>;  // Any other number.

  Data(Value value, Owner owner) : value_(value), owner_(std::move(owner)) {}
  static Data of_json(const nlohmann::json& value, const Owner& owner);
  template <class T>
  static Data object(const T& value, const Scene* scene, const Owner& owner) {
    const auto call = [](const void* of, Keys& keys) {
      describe(*static_cast<const T*>(of), keys);
    };
    return {Object{&value, call, scene}, owner};
  }

  Value value_;
  Owner owner_;
};

/// What `describe` tells an object's keys to. It keeps those that were asked for.
class Keys {
 public:
  /// A value that takes work is given as a function that returns it.
  template <class T>
  void operator()(std::string_view name, T&& value) {
    if (all_ == nullptr && name != wanted_) return;
    if constexpr (std::is_invocable_v<T>) {
      keep(name, Data::of(value(), scene_, owner_));
    } else {
      keep(name, Data::of(std::forward<T>(value), scene_, owner_));
    }
  }

  const Scene& scene() const { return *scene_; }

 private:
  friend class Data;
  Keys(const Scene* scene, const Data::Owner& owner) : scene_(scene), owner_(owner) {}
  void keep(std::string_view name, Data value);

  const Scene* scene_;
  const Data::Owner& owner_;
  std::string_view wanted_;
  std::optional<Data> found_;
  Data::Members* all_ = nullptr;
};

void describe(const Data::Members& members, Keys& key);
void describe(const nlohmann::json& object, Keys& key);

template <class T>
Data Data::of(T&& value, const Scene* scene, const Owner& owner) {
  using Plain = std::decay_t<T>;
  if constexpr (std::is_same_v<Plain, Data>) {
    return std::forward<T>(value);
  } else if constexpr (std::is_same_v<Plain, bool>) {
    return {value, {}};
  } else if constexpr (std::is_integral_v<Plain>) {
    return {static_cast<std::int64_t>(value), {}};
  } else if constexpr (std::is_same_v<Plain, const char*> ||
                       std::is_same_v<Plain, std::string_view>) {
    return {std::string_view(value), owner};
  } else if constexpr (std::is_same_v<Plain, ir::Release>) {
    return of(value.text());
  } else if constexpr (std::is_same_v<Plain, std::optional<ir::Release>>) {
    return value ? of(*value) : of("");
  } else if constexpr (std::is_pointer_v<Plain>) {
    return value != nullptr ? of(*value, scene, owner) : Data();
  } else if constexpr (!std::is_lvalue_reference_v<T>) {
    const auto kept = std::make_shared<const Plain>(std::forward<T>(value));
    return of(*kept, scene, kept);
  } else if constexpr (std::is_same_v<Plain, std::string>) {
    return {std::string_view(value), owner};
  } else if constexpr (std::is_same_v<Plain, nlohmann::json>) {
    return of_json(value, owner);
  } else if constexpr (std::is_same_v<Plain, List>) {
    return {&value, owner};
  } else if constexpr (requires { value.capacity(); }) {
    List items;
    items.reserve(value.size());
    for (const auto& item : value) items.push_back(of(item, scene, owner));
    return of(std::move(items));
  } else {
    return object(value, scene, owner);
  }
}

}  // namespace cubind::render
