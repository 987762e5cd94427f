/* A C program that knows nothing of cubind. It prints the device's name and what it copied. */
#define CUDA_API_PER_THREAD_DEFAULT_STREAM
#include <cuda.h>
#include <stdio.h>

int main(void) {
  CUcontext context;
  CUdeviceptr memory;
  char name[64];
  char back[6];
  if (cuInit(0) || cuDeviceGetName(name, sizeof name, 0) || cuDevicePrimaryCtxRetain(&context, 0) ||
      cuCtxSetCurrent(context) || cuMemAlloc(&memory, 6) || cuMemcpyHtoD(memory, "hello", 6) ||
      cuMemcpyDtoH(back, memory, 6) || cuMemFree(memory)) {
    return 1;
  }
  printf("%s: %s\n", name, back);
  return 0;
}
