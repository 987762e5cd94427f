// The same through a standalone loader, which has types of its own and sees no CUDA header.
#include <cstdio>
#include <loader.hpp>

int main() {
  int major = 0;
  int minor = 0;
  loader::nvrtc::version(&major, &minor);
  std::printf("nvrtc %d, ", major);
  int version = 0;
  if (const int status = loader::driver_get_version(&version)) {
    std::printf("driver %d", status);
    return 0;
  }
  std::printf("driver %d", version);
#if defined(_WIN32)
  size_t free = 0;
  size_t total = 0;
  loader::mem_get_info(&free, &total);
  loader::CUDA_MEMCPY2D copy{};
  copy.Height = size_t{3} << 32;
  std::printf(", total %zu, copy %d", total >> 32, loader::memcpy_2d(&copy));
#endif
}
