// Checked wrappers against the real NVRTC and cudart.
#include <gmock/gmock.h>

#include <algorithm>
#include <cubind/nvrtc.hpp>
#include <cubind/runtime.hpp>

namespace real_libraries {

namespace rtc = cubind::nvrtc;
using testing::HasSubstr;

TEST(Nvrtc, TextHasNoNulAndBinaryKeepsEveryByte) {
  const auto program = rtc::create_program(
      "#include <answer.h>\ntemplate <class T> __global__ void set(T* p) { *p = ANSWER; }",
      "set.cu", {"#define ANSWER 42"}, {"answer.h"});
  rtc::add_name_expression(program, "set<int>");
  rtc::compile_program(program, {"-arch=sm_90"});

  EXPECT_EQ(rtc::get_program_log_size(program), 1U);
  EXPECT_EQ(rtc::get_program_log(program), "");
  const std::string ptx = rtc::get_ptx(program);
  EXPECT_EQ(ptx.size() + 1, rtc::get_ptx_size(program));
  EXPECT_EQ(ptx.find('\0'), std::string::npos);
  EXPECT_EQ(rtc::get_cubin(program).size(), rtc::get_cubin_size(program));
  EXPECT_EQ(rtc::get_lowered_name(program, "set<int>"), "_Z3setIiEvPT_");
  EXPECT_THAT(rtc::get_supported_archs(), testing::Contains(90));
  EXPECT_EQ(rtc::version().major, 13);
}

TEST(Nvrtc, AnOutputThatWasNotMadeIsEmpty) {
  const auto program = rtc::create_program("__global__ void idle() {}");
  rtc::compile_program(program, {"-arch=compute_90"});
  EXPECT_TRUE(rtc::get_cubin(program).empty());
}

TEST(Nvrtc, AFailureNamesTheFunctionAndTheStatus) {
  const auto program = rtc::create_program("nonsense");
  const auto compiled = rtc::try_compile_program(program);
  ASSERT_FALSE(compiled);
  EXPECT_TRUE(compiled.error().is(rtc::status::compilation));
  EXPECT_THAT(compiled.error().what(),
              HasSubstr("nvrtcCompileProgram failed: NVRTC_ERROR_COMPILATION"));
  EXPECT_THAT(rtc::get_program_log(program), HasSubstr("nonsense"));
}

TEST(Nvrtc, ParallelArraysOfDifferentLengthsAreRefused) {
  const auto refused = rtc::try_create_program("", "a.cu", {"", ""}, {"one.h"});
  ASSERT_FALSE(refused);
  EXPECT_THAT(refused.error().what(),
              HasSubstr("include_names has 1 elements, and this call needs 2"));
  EXPECT_FALSE(rtc::try_create_program("", "a.cu", {""}));
}

TEST(Runtime, AFailureCarriesTheLibrarysDescription) {
  const auto failed = cubind::runtime::try_set_device(12345);
  ASSERT_FALSE(failed);
  EXPECT_THAT(failed.error().what(),
              HasSubstr(cudaGetErrorString(static_cast<cudaError_t>(failed.error().code()))));
  EXPECT_STREQ(failed.error().function(), "cudaSetDevice");
}

}  // namespace real_libraries
