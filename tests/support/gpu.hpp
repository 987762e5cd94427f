// Include this in one file of a suite that needs a GPU. Where there is none, the whole program
// says so and exits with 77, which CTest reports as skipped.
#pragma once

#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>
#include <cubind/driver/raw.hpp>

namespace support {

/// Makes the primary context of device 0 current for the whole run.
class Gpu : public testing::Environment {
 public:
  void SetUp() override {
    namespace raw = cubind::driver::raw;
    CUcontext context = nullptr;
    if (raw::init(0) != CUDA_SUCCESS) {
      std::puts("skipped: there is no GPU");
      std::exit(77);
    }
    ASSERT_EQ(raw::device_primary_ctx_retain(&context, 0), CUDA_SUCCESS);
    ASSERT_EQ(raw::ctx_set_current(context), CUDA_SUCCESS);
  }
};

inline const testing::Environment* const gpu = testing::AddGlobalTestEnvironment(new Gpu);

}  // namespace support
