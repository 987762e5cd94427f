// Code that nvcc has built, in shared objects that come and go. The compiler is the witness for
// what the mock reads in their images.
#ifdef NVCC_FOLDER
#include <dlfcn.h>
#include <gmock/gmock.h>

#include <cubind/mock_runtime.hpp>

#include "nvcc/sample.hpp"

namespace {

namespace mock = cubind::mock;

class Plugin {
 public:
  explicit Plugin(const std::string& name)
      : handle_(dlopen((NVCC_FOLDER "/libnvcc_" + name + ".so").c_str(), RTLD_NOW), dlclose) {
    if (!handle_) throw std::runtime_error(dlerror());
  }

  template <class Function>
  Function* get(const char* name) const {
    return reinterpret_cast<Function*>(dlsym(handle_.get(), name));
  }
  const Sample* operator->() const { return get<decltype(the_sample)>("the_sample")(); }

 private:
  std::shared_ptr<void> handle_;
};

template <class T>
T value_at(const void* symbol, std::size_t offset = 0) {
  T value{};
  EXPECT_EQ(cudaMemcpyFromSymbol(&value, symbol, sizeof value, offset), cudaSuccess);
  return value;
}

template <class A, class B, class C>
void expect_layout(void (*kernel)(A, B, C)) {
  struct All {
    A a;
    B b;
    C c;
  };
  std::vector<std::size_t> found;
  std::size_t offset = 0;
  std::size_t size = 0;
  while (cudaFuncGetParamInfo(reinterpret_cast<void*>(kernel), found.size() / 2, &offset, &size) ==
         cudaSuccess)
    found.insert(found.end(), {offset, size});
  EXPECT_EQ(found, (std::vector<std::size_t>{0, sizeof(A), offsetof(All, b), sizeof(B),
                                             offsetof(All, c), sizeof(C)}));
}

class Nvcc : public testing::Test {
 protected:
  Nvcc() { mock::reset(); }
  ~Nvcc() override { EXPECT_TRUE(mock::leaks().empty() && mock::complaints().empty()); }
};

TEST_F(Nvcc, EachWayOfStoringCodeSaysTheSame) {
  const std::pair<const char*, int> ways[] = {
      {"sample", 75}, {"zstd_cubin", 90}, {"zstd_ptx", 80}, {"lz4_cubin", 80}, {"separate", 90}};
  for (const auto& [way, ptx_version] : ways) {
    SCOPED_TRACE(way);
    const Plugin sample(way);
    expect_layout(sample->plain);
    expect_layout(sample->huge);
    cudaFuncAttributes found{};
    ASSERT_EQ(cudaFuncGetAttributes(&found, reinterpret_cast<void*>(sample->plain)), cudaSuccess);
    EXPECT_EQ(found.maxThreadsPerBlock, 128);
    EXPECT_EQ(found.sharedSizeBytes, 400U);
    EXPECT_EQ(found.ptxVersion, ptx_version);
    void* table = nullptr;
    cudaGetSymbolAddress(&table, sample->table);
    EXPECT_EQ(value_at<int>(sample->counter), 7);
    EXPECT_EQ(value_at<short>(sample->table, 6), 4);
    EXPECT_EQ(value_at<short*>(sample->pointing), static_cast<short*>(table) + 2);
    EXPECT_EQ(*sample->managed(), 9);

    mock::skip_kernels();
    mock::clear_log();
    sample->launch(nullptr, nullptr, 32, nullptr);
    const auto launches = mock::launches();
    ASSERT_EQ(launches.size(), 2U);
    EXPECT_EQ(launches[0].kernel, "local");
    const mock::launch& last = launches[1];
    EXPECT_EQ(last.kernel, "sample::scale<float>");
    EXPECT_TRUE(last.grid.x == 2 && last.block.x == 32 && last.shared_bytes == 16);
    EXPECT_EQ(last.arguments.at(2).text + ' ' + last.arguments.at(3).text, "2.5 -3");
    EXPECT_EQ(mock::calls("cudaLaunchKernel").at(1).symbol,
              way == std::string("separate") ? "cudaLaunchKernel_ptsz" : "cudaLaunchKernel");
  }
}

TEST_F(Nvcc, ALaunchMeetsFaultsAndLimits) {
  const Plugin sample("sample");
  mock::skip_kernels();
  mock::fail("cudaLaunchKernel", cudaErrorLaunchFailure, 2);
  sample->launch(nullptr, nullptr, 32, nullptr);
  EXPECT_EQ(cudaGetLastError(), cudaErrorLaunchFailure);
  sample->launch(nullptr, nullptr, 2048, nullptr);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidValue);
  mock::set_kernel_attribute(sample->scale, CU_FUNC_ATTRIBUTE_NUM_REGS, 128);
  sample->launch(nullptr, nullptr, 1024, nullptr);
  EXPECT_EQ(cudaGetLastError(), cudaErrorLaunchOutOfResources);
}

TEST_F(Nvcc, AStandInIsFoundByTheMostExactName) {
  const Plugin sample("sample");
  const Plugin other("zstd_ptx");
  std::string seen;
  mock::on_launch("local", [&](const mock::launch&) { seen += "name "; });
  mock::on_launch(other->local, [&] { seen += "address "; });
  mock::on_launch("scale", [&](const mock::launch&) { seen += "short "; });
  sample->launch(nullptr, nullptr, 1, nullptr);
  mock::on_launch(sample->scale,
                  [&](const mock::launch& made, const float*, float*, float, int shift) {
                    seen += std::to_string(static_cast<int>(made.block.x) * shift);
                  });
  other->launch(nullptr, nullptr, 5, nullptr);
  EXPECT_EQ(seen, "name short address -15");
  EXPECT_THROW(mock::on_launch("scael", nullptr), std::invalid_argument);
  EXPECT_THROW(mock::on_launch(
                   +[] {}, [] {}),
               std::invalid_argument);
}

TEST_F(Nvcc, ASignatureSaysWhatAKernelOnlyReads) {
  const Plugin sample("sample");
  mock::skip_kernels();
  cudaStream_t streams[2];
  float* places[3];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  for (float*& place : places) cudaMalloc(reinterpret_cast<void**>(&place), 1024);
  const auto races_with = [&](int second_out) {
    cudaDeviceSynchronize();
    mock::clear_races();
    float factor = 1;
    int shift = 0;
    for (int i = 0; i < 2; ++i) {
      void* arguments[] = {&places[0], &places[i == 0 ? 1 : second_out], &factor, &shift};
      cudaLaunchKernel(reinterpret_cast<void*>(sample->scale), 1, 1, arguments, 0, streams[i]);
    }
    std::string kinds;
    for (const mock::race& found : mock::races())
      kinds += found.is_certain ? "certain" : "possible";
    return kinds;
  };
  EXPECT_EQ(races_with(2), "");
  EXPECT_EQ(races_with(1), "possible");
  mock::set_kernel_accesses(sample->scale, [](const float* in, float* out, float, int) {
    return std::vector{mock::reads(in, 4), mock::writes(out, 4)};
  });
  EXPECT_EQ(races_with(1), "certain");
  cudaDeviceReset();
}

TEST_F(Nvcc, EachDeviceHasItsOwnVariablesUntilItIsReset) {
  const Plugin sample("sample");
  const int changed = 1;
  mock::set_device_count(2);
  cudaMemcpyToSymbol(sample->counter, &changed, sizeof changed);
  cudaSetDevice(1);
  EXPECT_EQ(value_at<int>(sample->counter), 7);
  cudaSetDevice(0);
  EXPECT_EQ(value_at<int>(sample->counter), changed);
  cudaDeviceReset();
  EXPECT_EQ(value_at<int>(sample->counter), 7);
}

TEST_F(Nvcc, RegistrationOutlivesAResetAndEndsWithItsSharedObject) {
  const void* counter = nullptr;
  {
    const Plugin sample("sample");
    counter = sample->counter;
    for (int round = 0; round < 2; ++round) {
      mock::reset();
      mock::skip_kernels();
      sample->launch(nullptr, nullptr, 1, nullptr);
      EXPECT_EQ(mock::launches().size(), 2U);
      EXPECT_EQ(mock::host_view(reinterpret_cast<CUdeviceptr>(sample->managed()), 4),
                sample->managed());
      EXPECT_EQ(value_at<int>(sample->managed()), *sample->managed());
    }
  }
  std::size_t size = 0;
  EXPECT_EQ(cudaGetSymbolSize(&size, counter), cudaErrorInvalidSymbol);
}

TEST_F(Nvcc, ThrustsHostCodeRuns) {
  const Plugin algorithms("algorithms");
  mock::skip_kernels();
  EXPECT_EQ(algorithms.get<int(int)>("second_after_a_sum")(100000), 42);
  std::string kernels;
  for (const mock::launch& made : mock::launches()) kernels += made.kernel + '\n';
  EXPECT_THAT(kernels, testing::HasSubstr("DeviceReduceKernel"));
}

}  // namespace
#endif
