// Prints every property of every device.
#include <cstdio>
#include <cubind/driver.hpp>

namespace cu = cubind::driver;

int main() try {
  if (!cu::try_init()) {
    std::puts("skipped: there is no GPU");
    return 77;
  }
  bool is_right = true;
  for (int ordinal = 0; ordinal < cu::device_get_count(); ++ordinal) {
    const cu::device device = cu::device_get(ordinal);
    std::printf("Device %d: compute capability %d.%d, %d multiprocessors\n", ordinal,
                device.compute_capability_major(), device.compute_capability_minor(),
                device.multiprocessor_count());

    for (const auto& property : cubind::properties<cu::device>()) {
      const auto value = property.try_text(device);
      std::printf("  %-56s %s\n", property.name, value ? value->c_str() : value.error().what());
      // Only what is newer than the driver may fail.
      is_right = is_right && (value || property.since > cu::driver_get_version());
    }
    is_right = is_right && device.warp_size() == 32;
  }
  return is_right ? 0 : 1;
} catch (const cubind::error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
