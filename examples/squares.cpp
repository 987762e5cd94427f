// Compiles a kernel, tunes it, and runs it on whatever stream the caller has.
#include <cstdio>
#include <cubind/driver.hpp>
#include <cubind/nvrtc.hpp>
namespace cu = cubind::driver;

constexpr const char* source = R"(
extern "C" __global__ void square(float* out, unsigned n) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = float(i) * float(i);
})";

// clang-format off
std::vector<float> squares(cu::stream stream, unsigned n) {   // a CUstream, or anything with cuda_stream()
  auto compiled = cubind::nvrtc::compile(source, {"-arch=sm_90"});   // a failure carries the log
  auto code = cu::module_load_data(compiled.cubin().data());         // owns
  cu::function kernel = cu::module_get_function(code, "square");     // borrows
  kernel.set_preferred_shared_memory_carveout(50);
  unsigned block = kernel.max_threads_per_block();
  cu::array<float> out(n, stream);
  cu::launch(kernel, cu::launch_config((n + block - 1) / block, block).stream(stream), out, n);
  return out.to_host(stream);
}
// clang-format on

int main() {
  if (!cu::try_init()) return std::puts("skipped: there is no GPU"), 77;
  const cu::device device = cu::device_get(0);
  if (device.compute_capability_major() != 9) return std::puts("skipped: it needs sm_90"), 77;

  cu::scoped_context context(device);
  auto stream = cu::stream_create();
  const unsigned n = 3000;
  const std::vector<float> result = squares(stream, n);

  unsigned right = 0;
  for (unsigned i = 0; i < n; ++i) right += result.at(i) == static_cast<float>(i * i) ? 1 : 0;
  std::printf("%u of %u squares are right\n", right, n);
  return right == n ? 0 : 1;
}
