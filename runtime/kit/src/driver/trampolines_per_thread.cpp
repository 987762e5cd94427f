// The written trampolines that depend on the default stream again, for the per-thread mode.
#if !defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
#define CUDA_API_PER_THREAD_DEFAULT_STREAM 1
#endif

#include "stream_trampolines.hpp"
