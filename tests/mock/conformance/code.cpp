// Modules, libraries, functions and the checks of a launch. The kernels need clusters, so sm_90.
#include <unistd.h>

#include <cstdio>

#include "suite.hpp"

namespace {

constexpr const char* ptx = R"(.version 8.0
.target sm_90
.address_size 64
.visible .global .align 4 .u32 counter;
.visible .entry store(.param .u64 place, .param .u32 number) {
  .reg .b64 address;
  .reg .b32 word;
  ld.param.u64 address, [place];
  ld.param.u32 word, [number];
  st.u32 [address], word;
  ret;
}
.visible .entry paired() .reqnctapercluster 2, 1, 1 { ret; }
)";

class Code : public Driver {
 protected:
  void SetUp() override {
    Driver::SetUp();
    WORKS(device_get_attribute(&value, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0));
    if (value != 9) GTEST_SKIP() << "the mock's device has compute capability 9";
    ASSERT_EQ(raw::module_load_data(&module, ptx), CUDA_SUCCESS);
    WORKS(module_get_function(&store, module, "store"));
    WORKS(module_get_function(&paired, module, "paired"));
    address = allocate(4);
  }

  int stored() {
    WORKS(ctx_synchronize());
    WORKS(memcpy_dtoh(&value, address, 4));
    return value;
  }

  CUresult launch(CUfunction function, unsigned blocks, unsigned threads, unsigned shared = 0,
                  unsigned cluster = 0) {
    CUlaunchAttribute attribute{};
    attribute.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
    attribute.value.clusterDim = {cluster, 1, 1};
    const CUlaunchConfig config{blocks, 1,      1,      threads,    1,
                                1,      shared, stream, &attribute, cluster != 0};
    return raw::launch_kernel_ex(&config, function, arguments, nullptr);
  }

  CUmodule module = nullptr;
  CUfunction store = nullptr;
  CUfunction paired = nullptr;
  unsigned word = 5;
  void* arguments[2] = {&address, &word};
};

TEST_F(Code, ACapturedLaunchRunsLaterWithTheArgumentsThatItHad) {
  CUgraph graph = nullptr;
  CUgraphExec executable = nullptr;
  WORKS(memset_d32(address, 0, 1));
  WORKS(stream_begin_capture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  SAME(launch(store, 1, 1), CUDA_SUCCESS);
  WORKS(stream_end_capture(stream, &graph));
  word = 6;
  SAME(stored(), 0);
  WORKS(graph_instantiate(&executable, graph, 0));
  WORKS(graph_launch(executable, stream));
  SAME(stored(), 5);
  WORKS(graph_destroy(graph));
  WORKS(stream_begin_capture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  SAME(launch(store, 1, 2048), CUDA_ERROR_INVALID_VALUE);
  FAILS(STREAM_CAPTURE_INVALIDATED, stream_end_capture(stream, &graph));
}

TEST_F(Code, ALinkGivesAnImageThatLoads) {
  CUlinkState link = nullptr;
  std::string source = ptx;
  char log[64];
  CUjit_option names[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void* values[] = {log, reinterpret_cast<void*>(sizeof log)};
  WORKS(link_create(2, names, values, &link));
  const auto add = [&](unsigned options) {
    return raw::link_add_data(link, CU_JIT_INPUT_PTX, source.data(), source.size() + 1, "name",
                              options, names, values);
  };
  SAME(add(1), CUDA_ERROR_INVALID_VALUE);
  SAME(add(0), CUDA_SUCCESS);
  values[1] = reinterpret_cast<void*>(sizeof log);
  WORKS(link_complete(link, &host, &size));
  SAME(values[1], 0);
  HOLDS(size != 0);
  WORKS(module_load_data(&module, host));
  WORKS(module_get_function(&store, module, "store"));
  WORKS(link_destroy(link));
  WORKS(link_create(0, nullptr, nullptr, &link));
  FAILS(FILE_NOT_FOUND,
        link_add_file(link, CU_JIT_INPUT_PTX, "/no/such/file", 0, nullptr, nullptr));
  WORKS(link_destroy(link));
  FAILS(INVALID_HANDLE, link_destroy(nullptr));
}

TEST_F(Code, TheAttributesThatAllDevicesOfThisCapabilityShare) {
  constexpr int wanted[][2] = {
      {1, 1024},  {2, 1024},   {3, 1024},  {4, 64},      {5, 2147483647},  {6, 65535},
      {7, 65535}, {8, 49152},  {9, 65536}, {10, 32},     {11, 2147483647}, {12, 65536},
      {14, 512},  {18, 0},     {19, 1},    {31, 1},      {39, 2048},       {41, 1},
      {51, 32},   {76, 0},     {78, 1},    {81, 233472}, {82, 65536},      {83, 1},
      {89, 1},    {91, 1},     {95, 1},    {97, 232448}, {99, 1},          {102, 1},
      {106, 32},  {111, 1024}, {115, 1},   {120, 1}};
  for (const auto& [id, expected] : wanted) {
    SCOPED_TRACE(id);
    GIVES(value, expected, device_get_attribute(&value, static_cast<CUdevice_attribute>(id), 0));
  }
}

TEST_F(Code, Modules) {
  CUfunction function = nullptr;
  CUmodule other = nullptr;
  std::size_t offset = 0;
  GIVES(function, store, module_get_function(&function, module, "store"));
  FAILS(NOT_FOUND, module_get_function(&function, module, "absent"));
  FAILS(INVALID_HANDLE, module_get_function(&function, nullptr, "store"));
  GIVES(other, module, func_get_module(&other, store));
  WORKS(func_get_name(&text, store));
  EXPECT_STREQ(text, "store");
  GIVES(offset, 8, func_get_param_info(store, 1, &offset, &size));
  SAME(size, 4);
  FAILS(INVALID_VALUE, func_get_param_info(store, 2, &offset, &size));
  GIVES(size, 4, module_get_global(&address, &size, module, "counter"));
  SAME(stored(), 0);
  FAILS(NOT_FOUND, module_get_global(&address, &size, module, "absent"));
  FAILS(INVALID_VALUE, memset_d8(address, 0, 4096));
  FAILS(INVALID_VALUE, module_load_data(&other, nullptr));
  FAILS(INVALID_HANDLE, module_unload(nullptr));
  FAILS(INVALID_VALUE, func_get_name(&text, nullptr));
  FAILS(INVALID_VALUE, func_get_param_info(nullptr, 0, &offset, &size));
  FAILS(INVALID_VALUE, module_get_global(nullptr, nullptr, module, "counter"));

  char log[64] = "rubbish";
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void* values[] = {log, reinterpret_cast<void*>(sizeof log)};
  WORKS(module_load_data_ex(&other, ptx, 2, options, values));
  EXPECT_STREQ(log, "");
  SAME(values[1], 0);
  WORKS(module_unload(other));
}

TEST_F(Code, Files) {
  const std::string file = testing::TempDir() + "cubind-" + std::to_string(getpid()) + ".ptx";
  CUlibrary library = nullptr;
  FAILS(FILE_NOT_FOUND, module_load(&module, file.c_str()));
  FAILS(FILE_NOT_FOUND,
        library_load_from_file(&library, file.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  std::FILE* written = std::fopen(file.c_str(), "wx");
  ASSERT_NE(written, nullptr);
  std::fputs(ptx, written);
  std::fclose(written);
  WORKS(module_load(&module, file.c_str()));
  WORKS(library_load_from_file(&library, file.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  WORKS(library_unload(library));
  std::remove(file.c_str());
}

TEST_F(Code, Libraries) {
  constexpr auto shared = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
  CUlibrary library = nullptr;
  CUkernel kernel = nullptr;
  CUfunction function = nullptr;
  CUdeviceptr global = 0;
  std::size_t offset = 0;
  WORKS(library_load_data(&library, ptx, nullptr, nullptr, 0, nullptr, nullptr, 0));
  FAILS(NOT_FOUND, library_get_kernel(&kernel, library, "absent"));
  FAILS(INVALID_HANDLE, library_get_kernel(&kernel, nullptr, "store"));
  FAILS(INVALID_HANDLE, kernel_get_function(&function, nullptr));
  WORKS(library_get_kernel(&kernel, library, "store"));
  WORKS(kernel_get_name(&text, kernel));
  EXPECT_STREQ(text, "store");
  GIVES(size, 8, kernel_get_param_info(kernel, 0, &offset, &size));
  WORKS(kernel_get_function(&store, kernel));
  WORKS(library_get_module(&module, library));
  GIVES(function, store, module_get_function(&function, module, "store"));
  GIVES(size, 4, library_get_global(&global, &size, library, "counter"));
  WORKS(kernel_set_attribute(shared, 60000, kernel, 0));
  GIVES(value, 60000, func_get_attribute(&value, shared, store));
  WORKS(func_set_attribute(store, shared, 70000));
  GIVES(value, 70000, func_get_attribute(&value, shared, store));
  GIVES(value, 60000, kernel_get_attribute(&value, shared, kernel, 0));
  FAILS(INVALID_DEVICE, kernel_get_attribute(&value, shared, kernel, 999));
  SAME(launch(reinterpret_cast<CUfunction>(kernel), 1, 1), CUDA_SUCCESS);
  SAME(stored(), 5);
  FAILS(NOT_PERMITTED, module_unload(module));
  FAILS(INVALID_HANDLE, library_unload(nullptr));
  WORKS(library_unload(library));
}

TEST_F(Code, Attributes) {
  constexpr int any = -2;
  constexpr int defaults[] = {1024, 0, 0, 0, any, 90, 90, 0, 49152, -1, 0, 0, 0, 0, 0, 0};
  for (int id = 0; id < 16; ++id) {
    SCOPED_TRACE(id);
    const auto attribute = static_cast<CUfunction_attribute>(id);
    WORKS(func_get_attribute(&value, attribute, store));
    if (defaults[id] != any) SAME(value, defaults[id]);
    if (id < 8 || id == 10) {
      FAILS(INVALID_VALUE, func_set_attribute(store, attribute, 1));
    } else {
      WORKS(func_set_attribute(store, attribute, 1));
      GIVES(value, 1, func_get_attribute(&value, attribute, store));
    }
  }
  FAILS(INVALID_VALUE, func_get_attribute(&value, static_cast<CUfunction_attribute>(31), store));
  FAILS(INVALID_HANDLE, func_get_attribute(&value, CU_FUNC_ATTRIBUTE_NUM_REGS, nullptr));
  FAILS(INVALID_VALUE,
        func_set_attribute(store, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, 101));
  FAILS(INVALID_VALUE,
        func_set_attribute(store, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 232449));
  WORKS(func_set_attribute(store, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 232448));
  FAILS(INVALID_VALUE,
        func_set_attribute(store, CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE, 9));
  FAILS(INVALID_VALUE, func_set_attribute(paired, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH, 4));
  WORKS(func_set_cache_config(store, CU_FUNC_CACHE_PREFER_L1));
}

TEST_F(Code, Launches) {
  WORKS(launch_kernel(store, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  SAME(stored(), 5);
  word = 6;
  WORKS(launch_cooperative_kernel(store, 1, 1, 1, 1, 1, 1, 0, stream, arguments));
  SAME(stored(), 6);
  WORKS(device_get_attribute(&value, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 0));
  const auto most = 2 * static_cast<unsigned>(value);
  WORKS(launch_cooperative_kernel(store, most, 1, 1, 1024, 1, 1, 0, stream, arguments));
  FAILS(COOPERATIVE_LAUNCH_TOO_LARGE,
        launch_cooperative_kernel(store, most + 1, 1, 1, 1024, 1, 1, 0, stream, arguments));
  std::uint64_t packed[] = {address, 7};
  size = 12;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                   CU_LAUNCH_PARAM_END};
  WORKS(launch_kernel(store, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra));
  SAME(stored(), 7);
  FAILS(INVALID_VALUE, launch_kernel(store, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, extra));
  size = sizeof packed;
  FAILS(LAUNCH_OUT_OF_RESOURCES,
        launch_kernel(store, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra));
  FAILS(INVALID_VALUE, launch_kernel(store, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr));
  FAILS(INVALID_VALUE, launch_kernel(store, 1, 65536, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  FAILS(INVALID_VALUE, launch_kernel(store, 1, 1, 1, 1, 1, 65, 0, nullptr, arguments, nullptr));
  FAILS(INVALID_VALUE, launch_kernel(store, 1, 1, 1, 33, 32, 1, 0, nullptr, arguments, nullptr));
  SAME(launch(store, 0, 1), CUDA_ERROR_INVALID_VALUE);
  SAME(launch(nullptr, 1, 1), CUDA_ERROR_INVALID_HANDLE);
  SAME(launch(store, 1, 1, 49153), CUDA_ERROR_INVALID_VALUE);
  WORKS(func_set_attribute(store, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 49153));
  SAME(launch(store, 1, 1, 49153), CUDA_SUCCESS);
  SAME(create_context(&seen), CUDA_SUCCESS);
  FAILS(INVALID_HANDLE, launch_kernel(store, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  WORKS(ctx_destroy(seen));
}

TEST_F(Code, Clusters) {
  SAME(launch(store, 16, 1, 0, 8), CUDA_SUCCESS);
  SAME(launch(store, 16, 1, 0, 3), CUDA_ERROR_INVALID_CLUSTER_SIZE);
  SAME(launch(store, 16, 1, 0, 16), CUDA_ERROR_INVALID_CLUSTER_SIZE);
  WORKS(func_set_attribute(store, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1));
  SAME(launch(store, 16, 1, 0, 16), CUDA_SUCCESS);
  SAME(launch(store, 32, 1, 0, 32), CUDA_ERROR_INVALID_CLUSTER_SIZE);
  SAME(launch(paired, 4, 1), CUDA_SUCCESS);
  SAME(launch(paired, 3, 1), CUDA_ERROR_INVALID_CLUSTER_SIZE);
  SAME(launch(paired, 4, 1, 0, 4), CUDA_ERROR_INVALID_CLUSTER_SIZE);
}

}  // namespace
