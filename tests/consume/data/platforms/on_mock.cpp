// An array, a launch, a property, an error and a missing function, against the mock.
#include <cstdio>
#include <cubind/driver.hpp>
#include <cubind/mock.hpp>

namespace cu = cubind::driver;
namespace mock = cubind::mock;

int main() {
  mock::add_kernel<float*, unsigned>("square");
  mock::on_launch("square", [](const mock::launch& launch) {
    const auto n = launch.arguments[1].as<unsigned>();
    void* view = mock::host_view(launch.arguments[0].as<CUdeviceptr>(), n * sizeof(float));
    for (unsigned i = 0; i < n; ++i) static_cast<float*>(view)[i] = static_cast<float>(i * i);
  });
  cu::init();
  {
    auto context = cu::device_primary_ctx_retain(cu::device_get(0));
    cu::ctx_set_current(context);
    auto code = cu::module_load_data("image");
    const cu::function kernel = cu::module_get_function(code, "square");
    const cu::stream stream = cu::stream(CUstream{});
    cu::array<float> squares(4, stream);
    cu::launch(kernel, cu::launch_config(1, 4).stream(stream), squares, 4U);
    std::printf("square %g, ", static_cast<double>(squares.to_host(stream)[3]));
    kernel.set_preferred_shared_memory_carveout(50);
    std::printf("carveout %d, ", static_cast<int>(kernel.preferred_shared_memory_carveout()));
    std::printf("%zu GiB, ", cu::device_total_mem(cu::device_get(0)) >> 30);

    mock::fail("cuMemAlloc", CUDA_ERROR_OUT_OF_MEMORY);
    try {
      static_cast<void>(cu::mem_alloc(1));
    } catch (const cubind::error& error) {
      std::printf("%s %d, ", error.function(), error.code());
    }
    mock::remove("cuCtxSynchronize");
    std::printf("missing %d, ", cu::try_ctx_synchronize().error().code());
  }
  std::printf("%zu leaks", mock::leaks().size());
}
