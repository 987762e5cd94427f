// What the launch configurations of the driver and the runtime share.
#pragma once

#include <cstddef>
#include <cstring>
#include <cubind/dimensions.hpp>
#include <cubind/property.hpp>
#include <optional>

namespace cubind::detail {

/// The settings that go to the kernel where the headers or the driver have no launch attribute.
enum kernel_setting : unsigned { carveout_setting, non_portable_setting, kernel_setting_count };

struct kernel_settings {
  unsigned given = 0;  ///< A bit for each.
  int values[kernel_setting_count] = {};

  void put(kernel_setting which, int value) noexcept {
    given |= 1U << which;
    values[which] = value;
  }
  bool has(kernel_setting which) const noexcept { return (given >> which & 1U) != 0; }
};

/// `Methods` holds the generated method of each launch attribute.
template <class Config, class Methods, class Stream, class Attribute>
class basic_launch_config : public Methods {
 public:
  // The slots stay uninitialised: clearing them would cost more than the rest together.
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init)
  basic_launch_config(dimensions grid, dimensions block) noexcept : grid_(grid), block_(block) {}

  Config& stream(Stream on) noexcept {
    stream_ = on.native();
    return static_cast<Config&>(*this);
  }

  Config& dynamic_shared_memory(std::size_t bytes) noexcept {
    shared_bytes_ = bytes;
    return static_cast<Config&>(*this);
  }

  /// Gives an attribute, or replaces the value that it had.
  template <class Property>
  Config& set(const Property& tag, const typename Property::value_type& value) noexcept {
    check_tag<Property>();
    const unsigned slot = slot_of(tag.id);
    if (slot == count_) ++count_;
    attributes_[slot] = Attribute{};
    attributes_[slot].id = static_cast<decltype(Attribute::id)>(tag.id);
    const auto stored = to_storage<typename Property::storage_type>(value);
    std::memcpy(Config::value_in(attributes_[slot]), &stored, sizeof stored);
    // Every driver that can run this major has what its first release had.
    if (tag.since % 1000 != 0 && tag.since > needs_) needs_ = tag.since;
    return static_cast<Config&>(*this);
  }

  /// The launch attribute, if it was given, with whatever a launch wrote into it.
  template <class Property>
  std::optional<typename Property::value_type> get(const Property& tag) const noexcept {
    check_tag<Property>();
    const unsigned slot = slot_of(tag.id);
    if (slot == count_) return std::nullopt;
    return static_cast<typename Property::value_type>(
        load_as<typename Property::storage_type>(Config::value_in(attributes_[slot])));
  }

 protected:
  /// For a setting that these headers have no launch attribute for.
  Config& set_on_kernel(kernel_setting which, int value) noexcept {
    on_kernel_.put(which, value);
    needs_ = static_cast<int>(~0U >> 1U);
    return static_cast<Config&>(*this);
  }

  Attribute* attributes() const noexcept { return count_ != 0 ? attributes_ : nullptr; }

  dimensions grid_;
  dimensions block_;
  std::size_t shared_bytes_ = 0;
  typename Stream::native_type stream_ = nullptr;
  unsigned count_ = 0;

 private:
  friend struct launch_internals;

  template <class Property>
  static constexpr void check_tag() noexcept {
    static_assert(std::is_same_v<typename Property::route_type::subject, Config>,
                  "cubind: this tag is no launch property");
  }

  unsigned slot_of(int id) const noexcept {
    unsigned slot = 0;
    while (slot != count_ && static_cast<int>(attributes_[slot].id) != id) ++slot;
    return slot;
  }

  int needs_ = 0;  ///< The oldest driver that takes `native()` as it is.
  kernel_settings on_kernel_;
  mutable Attribute attributes_[Methods::most_attributes];  ///< The driver answers in some.
};

struct launch_internals {
  template <class Config>
  static int driver_needed(const Config& config) noexcept {
    return config.needs_;
  }
  template <class Config>
  static kernel_settings on_kernel(const Config& config) noexcept {
    return config.on_kernel_;
  }
};

}  // namespace cubind::detail
