// The mock runs no kernel, and lets no launch pass for having run by accident.
#include "fixture.hpp"

namespace {

class MockKernel : public Mock {
 protected:
  MockKernel() {
    mock::add_kernel<char, double>("scale");
    cuModuleLoadData(&module_, "not read");
    cuModuleGetFunction(&function_, module_, "scale");
  }

  CUresult launch(unsigned threads = 32) {
    char letter = 'x';
    double factor = 2.5;
    void* arguments[] = {&letter, &factor};
    return cuLaunchKernel(function_, 3, 2, 1, threads, 1, 1, 16, nullptr, arguments, nullptr);
  }

  CUmodule module_ = nullptr;
  CUfunction function_ = nullptr;
};

TEST_F(MockKernel, ALaunchFailsUntilTheTestAcceptsThatNothingRuns) {
  EXPECT_THAT(stderr_of([&] { EXPECT_EQ(launch(), CUDA_ERROR_NOT_SUPPORTED); }),
              HasSubstr("running the kernel 'scale' is not modelled"));
  mock::skip_kernels();
  EXPECT_EQ(launch(), CUDA_SUCCESS);
  const auto launches = mock::launches();
  ASSERT_EQ(launches.size(), 2U);
  const mock::launch& last = launches[1];
  EXPECT_EQ(last.kernel, "scale");
  EXPECT_TRUE(last.grid.x == 3 && last.grid.y == 2 && last.block.x == 32 &&
              last.shared_bytes == 16);
  EXPECT_EQ(last.arguments.at(1).as<double>(), 2.5);
}

TEST_F(MockKernel, AStandInRunsForValidLaunchesOnly) {
  std::string seen;
  mock::on_launch("scale", [&](const mock::launch& made) { seen += made.arguments[0].as<char>(); });
  mock::set_kernel_attribute("scale", CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 64);
  EXPECT_EQ(launch(64), CUDA_SUCCESS);
  EXPECT_EQ(launch(65), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(seen, "x");
}

TEST_F(MockKernel, AKernelThatWasNotAddedIsNotFound) {
  EXPECT_THAT(stderr_of([&] {
                EXPECT_EQ(cuModuleGetFunction(&function_, module_, "other"), CUDA_ERROR_NOT_FOUND);
              }),
              HasSubstr("call cubind::mock::add_kernel"));
}

}  // namespace
