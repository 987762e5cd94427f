// The conformance suite: what the mock claims, asked of the mock and of the driver in the same
// words.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <cstring>
#include <cubind/driver/raw.hpp>

namespace raw = cubind::driver::raw;

// Each of the two programs defines these.
/// Before the first call. It may end the program.
void prepare();
/// 4096 bytes that another process has allocated.
CUipcMemHandle foreign_memory();
void finish();

// GoogleTest's own assertions would triple the time that this suite takes to compile.
inline void compare(std::int64_t found, std::int64_t wanted, const char* text, const char* file,
                    int line) {
  if (found != wanted) ADD_FAILURE_AT(file, line) << text << " is " << found << ", not " << wanted;
}

template <class T>
std::int64_t number(T value) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<std::intptr_t>(value);
  } else {
    return static_cast<std::int64_t>(value);
  }
}

#define SAME(found, wanted) compare(number(found), number(wanted), #found, __FILE__, __LINE__)
#define HOLDS(condition) SAME(condition, true)
#define WORKS(call) SAME(raw::call, CUDA_SUCCESS)
#define FAILS(status, call) SAME(raw::call, CUDA_ERROR_##status)
/// The call works, and leaves `wanted` in `output`, which held something else.
#define GIVES(output, wanted, call) \
  (std::memset(&(output), 0x5a, sizeof(output)), WORKS(call), SAME(output, wanted))

inline CUdeviceptr address_of(const void* host) { return reinterpret_cast<CUdeviceptr>(host); }

inline CUresult create_context(CUcontext* context, unsigned flags = 0, CUdevice device = 0) {
#if CUDA_VERSION >= 13000
  return raw::ctx_create(context, nullptr, flags, device);
#else
  return raw::ctx_create(context, flags, device);
#endif
}

/// Each test has a context and a stream of its own, and some places for outputs.
class Driver : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(create_context(&context), CUDA_SUCCESS);
    WORKS(stream_create(&stream, CU_STREAM_DEFAULT));
  }
  void TearDown() override { WORKS(ctx_destroy(context)); }

  CUdeviceptr allocate(std::size_t bytes) {
    CUdeviceptr made = 0;
    WORKS(mem_alloc(&made, bytes));
    return made;
  }

  CUcontext context = nullptr;
  CUstream stream = nullptr;
  CUcontext seen = nullptr;
  CUdeviceptr address = 0;
  void* host = nullptr;
  const char* text = nullptr;
  int value = 0;
  unsigned flags = 0;
  std::size_t size = 0;
};
