// Compiled once for each major; MAJOR names the function.
#include <cstdio>
#include <cubind/driver/api.hpp>
#include <cubind/nvrtc/api.hpp>

void MAJOR() {
  static_cast<void>(cubind::driver::try_init());
  std::printf("%d ", cubind::nvrtc::version().major);
}
