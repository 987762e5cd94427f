#define CUDA_API_PER_THREAD_DEFAULT_STREAM
#include <cubind/driver.hpp>

int main() {
  namespace cu = cubind::driver;
  return cu::try_mem_get_info() ? cu::raw::memcpy(0, 0, 0) : 1;
}
