#include <cstdio>
#include <cubind/runtime.hpp>

__global__ void nothing() {}

int main() {
  // The last error is state of one copy of cudart: another copy would not have seen this failure.
  const cudaError_t failed = cudaSetDevice(-1);
  const bool same = failed != cudaSuccess && cubind::runtime::raw::peek_at_last_error() == failed;
  std::printf("%s cudart\n", same ? "one" : "another");
  if (!same) nothing<<<1, 1>>>();
}
