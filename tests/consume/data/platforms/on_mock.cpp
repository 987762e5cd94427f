// Owners, copies, a launch, an error and a missing function, against the mock. Prints what it saw.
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
    float squares[4] = {};
    auto memory = cu::mem_alloc(sizeof(squares));
    CUdeviceptr address = memory->native();
    unsigned count = 4;
    void* arguments[] = {&address, &count};
    cu::raw::launch_kernel(cu::module_get_function(code, "square").native(), 1, 1, 1, 4, 1, 1, 0,
                           nullptr, arguments, nullptr);
    cu::memcpy_dtoh(squares, memory, sizeof(squares));
    std::printf("square %g, ", static_cast<double>(squares[3]));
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
