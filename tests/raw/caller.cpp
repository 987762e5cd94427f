// Compiled once for each major and default stream mode; CALLER names the function.
#include <cubind/driver/api.hpp>

void CALLER() {
  namespace cu = cubind::driver;
  cu::raw::memcpy(0, 0, 0);
  cu::memcpy(cu::device_ptr(), cu::device_ptr(), 0);
  static_cast<void>(cu::try_ctx_create({}, cu::device(0)));
}
