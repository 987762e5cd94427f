// A shared library that works on Python's tensors and streams, without a copy. share.py drives it.
#include <cstdio>
#include <cubind/dlpack.hpp>
#include <cubind/driver.hpp>
#include <cubind/nvrtc.hpp>

namespace cu = cubind::driver;

constexpr const char* source = R"(
extern "C" __global__ void add_index(float* values, size_t n) {
  size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < n) values[i] += float(i);
})";

/// Takes a tensor over, adds each element's index to it, and gives a tensor of the same memory.
/// On failure it prints why and gives null.
extern "C" DLManagedTensorVersioned* add_index(DLManagedTensorVersioned* tensor, CUstream stream) {
  cubind::unique_dlpack owner(tensor);
  try {
    static const auto code = cu::module_load_data(cubind::nvrtc::compile(source).ptx().c_str());
    const cu::function kernel = cu::module_get_function(code, "add_index");
    auto values = cu::from_dlpack<float>(std::move(owner), stream);
    cu::checked_launch(kernel, cu::occupancy_launch_config(kernel, values.size()).stream(stream),
                       values, values.size());
    return cu::to_dlpack(values, stream, stream).release();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return nullptr;
  }
}
