// Fits a launch to a driver that is older than some of its attributes. Only sources include this.
#pragma once

#include <array>
#include <cstring>
#include <cubind/detail/function.hpp>
#include <cubind/kit/detail/basic_launch_config.hpp>
#include <cubind/property_table.hpp>
#include <string>

namespace cubind::detail {

/// Asks once. The mock's version can change, and none of its symbols is ever bound.
inline int remembered_version(int& known, int (*ask)() noexcept, const symbol& asked) noexcept {
  if (const int version = load_acquire(known); version != 0) return version;
  const int version = ask();
  if (load_acquire(asked.bound)) store_release(known, version);
  return version;
}

template <class Config>
class CUBIND_ABI_OF_STRING fitted_launch {
  using native_config = decltype(std::declval<Config>().native());
  using attribute = std::remove_pointer_t<decltype(native_config::attrs)>;

 public:
  /// `move_to_kernel(attribute, settings)` says whether the kernel has the attribute's equal.
  template <class Move>
  fitted_launch(const Config& config, int driver_version, Move move_to_kernel)
      : native(config.native()), on_kernel(launch_internals::on_kernel(config)) {
    unsigned count = 0;
    for (attribute* given = native.attrs; given != native.attrs + native.numAttrs; ++given) {
      const property_info* newer = newer_than(driver_version, *given);
      if (newer == nullptr) {
        origins_[count] = given;
        kept_[count++] = *given;
      } else if (!move_to_kernel(*given, on_kernel)) {
        refusal = newer_than_driver_text(newer->c_name, newer->since, driver_version);
      }
    }
    native.attrs = count != 0 ? kept_.data() : nullptr;
    native.numAttrs = count;
  }

  /// Passes on what the driver wrote into an attribute.
  ~fitted_launch() {
    for (unsigned index = 0; index < native.numAttrs; ++index) {
      // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it was copied byte for byte.
      if (std::memcmp(origins_[index], &kept_[index], sizeof(attribute)) != 0) {
        *origins_[index] = kept_[index];
      }
    }
  }
  fitted_launch(const fitted_launch&) = delete;
  fitted_launch& operator=(const fitted_launch&) = delete;

  native_config native;
  kernel_settings on_kernel;
  std::string refusal;  ///< Empty if the driver can do all that was asked.

 private:
  // Without a version there is no driver, which the launch itself will say.
  static const property_info* newer_than(int driver_version, const attribute& given) noexcept {
    for (const auto& row : properties<Config>()) {
      if (row.id == static_cast<int>(given.id)) {
        return driver_version != 0 && row.since > driver_version ? &row : nullptr;
      }
    }
    return nullptr;
  }

  std::array<attribute, properties<Config>().size()> kept_;
  std::array<attribute*, properties<Config>().size()> origins_;
};

}  // namespace cubind::detail
