// A program built for CUDA 12 with only a loader launches a kernel on whatever driver is installed.
#include <cstdio>
#include <cstdlib>

#include "gpu.hpp"

namespace {

constexpr const char* ptx = R"(
.version 7.0
.target sm_50
.address_size 64
.visible .entry square(.param .u64 out) {
  .reg .b32 %index, %value;
  .reg .b64 %base, %offset;
  ld.param.u64 %base, [out];
  mov.u32 %index, %tid.x;
  mul.lo.u32 %value, %index, %index;
  mul.wide.u32 %offset, %index, 4;
  add.u64 %base, %base, %offset;
  st.u32 [%base], %value;
  ret;
})";

void check(gpu::CUresult status, const char* what) {
  if (status == gpu::CUDA_SUCCESS) return;
  std::printf("%s failed with %u\n", what, static_cast<unsigned>(status));
  std::exit(1);
}

}  // namespace

int main() {
  constexpr int skipped = 77;
  constexpr unsigned count = 64;
  if (const auto status = gpu::init(0); status != gpu::CUDA_SUCCESS) {
    std::printf("skipped: there is no GPU (status %u)\n", static_cast<unsigned>(status));
    return skipped;
  }
  for (const char* name : gpu::missing()) check(gpu::CUDA_ERROR_NOT_FOUND, name);

  int version = 0;
  gpu::CUdevice device = 0;
  gpu::CUcontext context = nullptr;
  gpu::CUmodule code = nullptr;
  gpu::CUfunction kernel = nullptr;
  gpu::CUdeviceptr out = 0;
  void* arguments[] = {&out};
  unsigned squares[count] = {};
  check(gpu::driver_get_version(&version), "driver_get_version");
  check(gpu::device_get(&device, 0), "device_get");
  check(gpu::ctx_create(&context, 0, device), "ctx_create");  // CUDA 13's has four parameters.
  check(gpu::module_load_data(&code, ptx), "module_load_data");
  check(gpu::module_get_function(&kernel, code, "square"), "module_get_function");
  check(gpu::mem_alloc(&out, sizeof squares), "mem_alloc");
  check(gpu::launch_kernel(kernel, 1, 1, 1, count, 1, 1, 0, gpu::CU_STREAM_PER_THREAD, arguments,
                           nullptr),
        "launch_kernel");
  check(gpu::stream_synchronize_ptsz(nullptr), "stream_synchronize_ptsz");
  check(gpu::memcpy_dtoh(squares, out, sizeof squares), "memcpy_dtoh");
  check(gpu::mem_free(out), "mem_free");
  check(gpu::ctx_destroy(context), "ctx_destroy");
  for (unsigned i = 0; i < count; ++i) {
    if (squares[i] != i * i) check(gpu::CUDA_ERROR_UNKNOWN, "the kernel");
  }
  std::printf("built for %d, launched on driver %d\n", gpu::CUDA_VERSION, version);
}
