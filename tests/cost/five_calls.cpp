// A program that calls five functions, and the same program without them.
#include <cstdio>
#include <cubind/driver.hpp>

int main() {
#if !defined(WITHOUT_CUBIND)
  namespace cu = cubind::driver;
  cu::init();
  const auto context = cu::device_primary_ctx_retain(cu::device_get(0));
  cu::ctx_set_current(context);
  const auto memory = cu::mem_alloc(1024);
#endif
  std::puts("done");
}
