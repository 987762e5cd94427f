// The same calls as gpu_test.cpp makes, from a file in per-thread default stream mode.
#define CUDA_API_PER_THREAD_DEFAULT_STREAM 1
#include <cubind/driver.hpp>

namespace cu = cubind::driver;

void fill_and_launch_per_thread(cu::array<unsigned>& values, cu::function kernel) {
  values.fill(1, cu::stream());
  cu::launch(kernel, cu::launch_config(1, 1), values, 0ULL);
}
