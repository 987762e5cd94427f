// Compiles a kernel with NVRTC and launches it, through the raw layer alone: C signatures and C
// statuses, but no CUDA library on the link line.
#include <cstdio>
#include <cstdlib>
#include <cubind/driver/raw.hpp>
#include <cubind/nvrtc/raw.hpp>
#include <string>
#include <vector>

namespace {

namespace cu = cubind::driver::raw;
namespace rtc = cubind::nvrtc::raw;

constexpr const char* source = R"(
extern "C" __global__ void square(float* out, unsigned n) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = float(i) * float(i);
})";

template <class Status>
void check(Status status, const char* doing) {
  if (status == Status{}) return;
  std::fprintf(stderr, "%s failed with status %d\n", doing, static_cast<int>(status));
  std::exit(1);
}

std::vector<char> compile_for(CUdevice device) {
  int major = 0;
  int minor = 0;
  check(cu::device_get_attribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device),
        "query");
  check(cu::device_get_attribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device),
        "query");
  const std::string architecture = "-arch=sm_" + std::to_string(10 * major + minor);
  const char* options[] = {architecture.c_str()};

  nvrtcProgram program = nullptr;
  check(rtc::create_program(&program, source, "square.cu", 0, nullptr, nullptr), "create");
  check(rtc::compile_program(program, 1, options), "compile");
  size_t size = 0;
  check(rtc::get_cubin_size(program, &size), "measure");
  std::vector<char> cubin(size);
  check(rtc::get_cubin(program, cubin.data()), "fetch");
  check(rtc::destroy_program(&program), "destroy");
  return cubin;
}

}  // namespace

int main() {
  if (!cu::init.available() || cu::init(0) != CUDA_SUCCESS) {
    std::puts("skipped: there is no GPU");
    return 77;
  }
  CUdevice device = 0;
  CUcontext context = nullptr;
  check(cu::device_get(&device, 0), "find the device");
  check(cu::device_primary_ctx_retain(&context, device), "retain");
  check(cu::ctx_set_current(context), "set the context");

  CUmodule module = nullptr;
  CUfunction square = nullptr;
  check(cu::module_load_data(&module, compile_for(device).data()), "load");
  check(cu::module_get_function(&square, module, "square"), "look up");

  unsigned count = 1000;
  std::vector<float> result(count);
  CUdeviceptr out = 0;
  check(cu::mem_alloc(&out, count * sizeof(float)), "allocate");
  void* arguments[] = {&out, &count};
  check(cu::launch_kernel(square, 4, 1, 1, 256, 1, 1, 0, nullptr, arguments, nullptr), "launch");
  check(cu::memcpy_dtoh(result.data(), out, count * sizeof(float)), "copy");
  check(cu::mem_free(out), "free");
  check(cu::module_unload(module), "unload");
  check(cu::device_primary_ctx_release(device), "release");

  unsigned right = 0;
  for (unsigned i = 0; i < count; ++i) right += result[i] == static_cast<float>(i * i) ? 1 : 0;
  std::printf("CUDA %d headers: %u of %u squares are right\n", CUDA_VERSION, right, count);
  return right == count ? 0 : 1;
}
