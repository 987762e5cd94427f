// The driver, NVML and NVRTC for Windows, with the types that NVIDIA's headers have there.
#include <cuda.h>
#include <nvml.h>
#include <nvrtc.h>

static_assert(sizeof(long) == 4 && sizeof(size_t) == 8);

CUresult cuDriverGetVersion(int* version) {
  *version = VERSION;
  return CUDA_SUCCESS;
}

// Both values need all 64 bits of a size_t, which a `long` lacks here.
CUresult cuMemGetInfo(size_t* free, size_t* total) {
  *free = size_t{5} << 32;
  *total = size_t{7} << 32;
  return CUDA_SUCCESS;
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D* copy) {
  return copy->Height == size_t{3} << 32 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

nvmlReturn_t nvmlDeviceGetLastBBXFlushTime(nvmlDevice_t, unsigned long long* timestamp,
                                           unsigned long* duration) {
  *timestamp = 1;
  *duration = ~0UL;
  return NVML_SUCCESS;
}

nvrtcResult nvrtcVersion(int* major, int* minor) {
  *major = VERSION;
  *minor = 0;
  return NVRTC_SUCCESS;
}
