// Launches a __global__ function through the runtime, on an array and on the runtime's own memory.
#include <cstdio>
#include <cubind/driver.hpp>
#include <cubind/runtime.hpp>

namespace cu = cubind::driver;
namespace rt = cubind::runtime;

__global__ void saxpy(float a, const float* x, float* y, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

int main() {
  if (!cu::try_init()) return std::puts("skipped: there is no GPU"), 77;

  rt::scoped_device device(0);
  auto stream = rt::stream_create();
  const int n = 5000;
  const std::vector<float> twos(n, 2);
  auto x = rt::malloc(n * sizeof(float));
  rt::memcpy_async(x, twos.data(), n * sizeof(float), rt::memcpy_kind::host_to_device, stream);
  cu::array<float> y(n, 1.0F, stream);

  // The 3 becomes a float, and n a size_t.
  rt::launch(saxpy, rt::occupancy_launch_config(saxpy, n).stream(stream), 3, x, y, n);

  const bool is_right = y.to_host(stream) == std::vector<float>(n, 7);
  std::puts(is_right ? "3 * 2 + 1 is 7 everywhere" : "wrong result");
  return is_right ? 0 : 1;
}
