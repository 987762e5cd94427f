// A fresh mock, with the primary context of its device current.
#pragma once

#include <gmock/gmock.h>

#include <cubind/driver.hpp>
#include <cubind/mock.hpp>

namespace cu = cubind::driver;
namespace mock = cubind::mock;
using testing::HasSubstr;

inline CUcontext start_mock() {
  mock::reset();
  CUcontext context = nullptr;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&context, 0);
  cuCtxSetCurrent(context);
  mock::clear_log();
  return context;
}

class Mock : public testing::Test {
 protected:
  CUcontext context_ = start_mock();
  CUdeviceptr address_ = 0;
};

/// What the mock writes to stderr while `code` runs.
template <class Code>
std::string stderr_of(Code code) {
  testing::internal::CaptureStderr();
  code();
  return testing::internal::GetCapturedStderr();
}

inline std::string kinds_of(const std::vector<mock::resource>& resources) {
  std::string kinds;
  for (const auto& resource : resources) kinds += (kinds.empty() ? "" : ", ") + resource.kind;
  return kinds;
}
