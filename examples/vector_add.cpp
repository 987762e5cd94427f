// Adds two vectors with a kernel that is compiled at run time.
#include <cstdio>
#include <cubind/driver.hpp>
#include <cubind/nvrtc.hpp>

namespace cu = cubind::driver;

constexpr const char* source = R"(
extern "C" __global__ void add(float* a, const float* b) { a[threadIdx.x] += b[threadIdx.x]; })";

int main() {
  if (!cu::try_init()) return std::puts("skipped: there is no GPU"), 77;

  cu::scoped_context context(cu::device_get(0));
  auto code = cu::module_load_data(cubind::nvrtc::compile(source).ptx().c_str());
  cu::stream stream;  // The default stream.
  cu::array<float> a({1, 2, 3}, stream);
  cu::array<float> b({10, 20, 30}, stream);
  cu::launch(cu::module_get_function(code, "add"), cu::launch_config(1, 3), a, b);
  const std::vector<float> sum = a.to_host(stream);

  std::printf("%g %g %g\n", sum[0], sum[1], sum[2]);
  return sum == std::vector<float>{11, 22, 33} ? 0 : 1;
}
