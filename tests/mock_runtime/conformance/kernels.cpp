// Kernels and libraries, from PTX. The kernels need clusters, so sm_90.
#include <unistd.h>

#include <cstdio>

#include "suite.hpp"

namespace {

constexpr const char* library_ptx = R"(.version 8.0
.target sm_90
.address_size 64
.visible .global .align 4 .u32 seven = 7;
.visible .global .attribute(.managed) .align 4 .u32 nine = 9;
.visible .entry put(.param .u64 place, .param .u32 number) .maxntid 256, 1, 1 {
  .reg .b64 address;
  .reg .b32 word;
  ld.param.u64 address, [place];
  ld.param.u32 word, [number];
  st.u32 [address], word;
  ret;
}
)";

class Kernels : public Runtime {
 protected:
  void SetUp() override {
    Runtime::SetUp();
    SAME(raw::device_get_attribute(&value, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0), 0);
    if (value != 9) GTEST_SKIP() << "the mock's device has compute capability 9";
    ASSERT_EQ(cudaLibraryLoadData(&library, library_ptx, nullptr, nullptr, 0, nullptr, nullptr, 0),
              cudaSuccess);
    WORKS(cudaLibraryGetKernel(&put, library, "put"));
    GIVES(size, 4, cudaLibraryGetGlobal(&address, &size, library, "seven"));
  }
  void TearDown() override {
    if (library != nullptr) WORKS(cudaLibraryUnload(library));
    Runtime::TearDown();
  }

  int stored() {
    WORKS(cudaStreamSynchronize(stream));
    SAME(raw::memcpy_dtoh(&value, address_of(address), 4), CUDA_SUCCESS);
    return value;
  }

  cudaLibrary_t library = nullptr;
  cudaKernel_t put = nullptr;
  unsigned word = 5;
  void* arguments[2] = {&address, &word};
};

TEST_F(Kernels, Launches) {
  SAME(stored(), 7);
  WORKS(cudaLaunchKernel(put, 1, 1, arguments, 0, stream));
  SAME(stored(), 5);
  word = 6;
  WORKS(cudaLaunchCooperativeKernel(put, 2, 32, arguments, 0, stream));
  SAME(stored(), 6);
  FAILS(CooperativeLaunchTooLarge,
        cudaLaunchCooperativeKernel(put, 100000, 256, arguments, 0, stream));
  cudaLaunchAttribute cluster{};
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim = {2, 1, 1};
  cudaLaunchConfig_t config{4, 1, 0, stream, &cluster, 1};
  word = 8;
  WORKS(cudaLaunchKernelExC(&config, put, arguments));
  SAME(stored(), 8);
  config.gridDim = 3;
  FAILS(InvalidClusterSize, cudaLaunchKernelExC(&config, put, arguments));
  FAILS(InvalidValue, cudaLaunchKernel(put, 1, 1, arguments, 49153, stream));
  const cudaError_t status = cudaLaunchKernel(put, 1, 2048, arguments, 0, stream);
  SAME(status, CUDART_VERSION < 13000 ? cudaErrorInvalidConfiguration : cudaErrorInvalidValue);
  SAME(cudaGetLastError(), status);
}

TEST_F(Kernels, Attributes) {
  cudaFuncAttributes found{};
  std::size_t offset = 0;
  const char* name = "";
  WORKS(
      cudaKernelSetAttributeForDevice(put, cudaFuncAttributePreferredSharedMemoryCarveout, 50, 0));
  WORKS(cudaFuncSetAttribute(put, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000));
  FAILS(InvalidValue,
        cudaFuncSetAttribute(put, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20));
  WORKS(cudaFuncGetAttributes(&found, put));
  SAME(found.maxThreadsPerBlock, 256);
  SAME(found.ptxVersion, 90);
  SAME(found.maxDynamicSharedSizeBytes, 60000);
  SAME(found.preferredShmemCarveout, 50);
  const auto configured = CUDART_VERSION >= 13000 ? cudaSuccess : cudaErrorInvalidDeviceFunction;
  SAME(cudaFuncSetCacheConfig(put, cudaFuncCachePreferShared), configured);
  SAME(cudaFuncSetSharedMemConfig(put, cudaSharedMemBankSizeDefault), configured);
  cudaGetLastError();
  WORKS(cudaFuncGetName(&name, put));
  EXPECT_STREQ(name, "put");
  GIVES(offset, 8, cudaFuncGetParamInfo(put, 1, &offset, &size));
  SAME(size, 4);
}

TEST_F(Kernels, Occupancy) {
  const void* func = put;  // The template for other types calls the form with flags.
  GIVES(value, 8, cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, func, 256, 0));
  GIVES(value, 5,
        cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&value, put, 32, 40000, 0));
  WORKS(cudaOccupancyAvailableDynamicSMemPerBlock(&size, put, 8, 128));
  HOLDS(size > 233472 / 9 && size <= 233472 / 8);
  cudaLaunchAttribute cluster{};
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim = {4, 1, 1};
  const cudaLaunchConfig_t config{64, 256, 0, stream, &cluster, 1};
  GIVES(value, 8, cudaOccupancyMaxPotentialClusterSize(&value, put, &config));
  WORKS(cudaOccupancyMaxActiveClusters(&value, put, &config));
  HOLDS(value > 8);
}

TEST_F(Kernels, Libraries) {
  cudaKernel_t listed = nullptr;
  GIVES(flags, 1, cudaLibraryGetKernelCount(&flags, library));
  GIVES(listed, put, cudaLibraryEnumerateKernels(&listed, 1, library));
  FAILS(SymbolNotFound, cudaLibraryGetKernel(&listed, library, "absent"));
  ASSERT_EQ(cudaLibraryGetManaged(&address, &size, library, "nine"), cudaSuccess);
  SAME(stored(), 9);

  const std::string file = testing::TempDir() + "cubind-" + std::to_string(getpid()) + ".ptx";
  std::FILE* written = std::fopen(file.c_str(), "wx");
  ASSERT_NE(written, nullptr);
  std::fputs(library_ptx, written);
  std::fclose(written);
  cudaLibrary_t other = nullptr;
  WORKS(cudaLibraryLoadFromFile(&other, file.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  WORKS(cudaLibraryGetKernel(&listed, other, "put"));
  WORKS(cudaLibraryUnload(other));
  std::remove(file.c_str());
}

TEST_F(Kernels, AnAddressThatNothingHasRegistered) {
  static int plain = 0;
  cudaFunction_t function = nullptr;
  cudaKernel_t kernel = nullptr;
  FAILS(InvalidSymbol, cudaGetSymbolAddress(&address, &plain));
  FAILS(InvalidSymbol, cudaGetSymbolSize(&size, &plain));
  FAILS(InvalidSymbol, cudaMemcpyToSymbol(&plain, &value, 4));
  FAILS(InvalidSymbol, cudaMemcpyFromSymbol(&value, &plain, 4));
  FAILS(InvalidSymbol, cudaMemcpyToSymbolAsync(&plain, &value, 4, 0, cudaMemcpyDefault, stream));
  FAILS(InvalidSymbol, cudaMemcpyFromSymbolAsync(&value, &plain, 4, 0, cudaMemcpyDefault, stream));
  HOLDS(cudaGetFuncBySymbol(&function, nullptr) != cudaSuccess);
  HOLDS(cudaGetKernel(&kernel, nullptr) != cudaSuccess);
  HOLDS(cudaGetLastError() != cudaSuccess);
}

}  // namespace
