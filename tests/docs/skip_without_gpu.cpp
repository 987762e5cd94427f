// Linked into a sample that takes a GPU for granted.
#include <cstdio>
#include <cstdlib>
#include <cubind/driver/raw.hpp>

const bool has_gpu = cubind::driver::raw::init(0) == CUDA_SUCCESS ||
                     (std::puts("skipped: there is no GPU"), std::exit(77), false);
