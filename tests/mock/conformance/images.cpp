// What an image says of its kernels and variables, and occupancy. The mock is told only of `idle`.
#include <set>

#include "suite.hpp"

namespace {

constexpr const char* described = R"(// A comment { with a brace
.version 8.0
.target sm_90
.address_size 64
.visible .global .align 4 .s32 numbers[4] = {7, -2};
.visible .global .align 4 .f32 halves[2] = {0f3F000000, 1.5};
.visible .global .align 8 .u64 second = generic(numbers) + 4;
.visible .const .align 2 .b8 letters[4] = {97, 98, 99};
.visible .global .attribute(.managed) .align 4 .u32 everywhere = 9;
.visible .entry mixed(.param .u8 letter, .param .align 8 .b8 block[24], .param .f32 factor,
                      .param .u64 .ptr .global .align 16 place) .maxntid 64, 2, 1 {
  .shared .align 4 .b8 tile[400];
  .reg .b32 word;
  .reg .b64 address;
  ld.volatile.shared.u32 word, [tile];
  ld.param.u64 address, [place];
  st.global.u32 [address], word;
  ret;
}
.visible .entry idle() { ret; }
.visible .entry in_fours() .reqnctapercluster 2, 2, 1 { ret; }
)";

class Images : public Driver {
 protected:
  void SetUp() override {
    Driver::SetUp();
    WORKS(device_get_attribute(&value, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0));
    if (value != 9) GTEST_SKIP() << "the mock's device has compute capability 9";
    WORKS(device_get_attribute(&multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 0));
    ASSERT_EQ(raw::module_load_data(&module, described), CUDA_SUCCESS);
    WORKS(module_get_function(&mixed, module, "mixed"));
    WORKS(module_get_function(&idle, module, "idle"));
  }

  template <class T>
  T element(const char* name, std::size_t index) {
    T found{};
    WORKS(module_get_global(&address, &size, module, name));
    WORKS(memcpy_dtoh(&found, address + index * sizeof(T), sizeof(T)));
    return found;
  }

  CUmodule module = nullptr;
  CUfunction mixed = nullptr;
  CUfunction idle = nullptr;
  int multiprocessors = 0;
};

TEST_F(Images, ParametersAndLimits) {
  constexpr std::size_t wanted[][2] = {{0, 1}, {8, 24}, {32, 4}, {40, 8}};
  for (std::size_t i = 0, offset = 0; i < 4; ++i) {
    GIVES(offset, wanted[i][0], func_get_param_info(mixed, i, &offset, &size));
    SAME(size, wanted[i][1]);
  }
  GIVES(value, 128, func_get_attribute(&value, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, mixed));
  GIVES(value, 400, func_get_attribute(&value, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, mixed));
  GIVES(value, 49152 - 400,
        func_get_attribute(&value, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, mixed));
}

TEST_F(Images, VariablesStartWithTheirValues) {
  SAME(element<int>("numbers", 1), -2);
  SAME(element<int>("numbers", 3), 0);
  SAME(size, 16);
  const CUdeviceptr numbers = address;
  SAME(element<CUdeviceptr>("second", 0), numbers + 4);
  HOLDS(element<float>("halves", 0) == 0.5F && element<float>("halves", 1) == 1.5F);
  SAME(element<char>("letters", 2), 'c');
  SAME(element<int>("everywhere", 0), 9);
}

TEST_F(Images, AModuleListsItsFunctions) {
  CUfunction functions[3] = {};
  CUfunctionLoadingState loading{};
  CUmoduleLoadingMode mode{};
  GIVES(flags, 3, module_get_function_count(&flags, module));
  WORKS(module_enumerate_functions(functions, 3, module));
  const std::set<CUfunction> listed(functions, functions + 3);
  HOLDS(listed.size() == 3 && listed.count(mixed) == 1 && listed.count(idle) == 1);
  WORKS(func_load(idle));
  GIVES(loading, CU_FUNCTION_LOADING_STATE_LOADED, func_is_loaded(&loading, idle));
  WORKS(module_get_loading_mode(&mode));
  HOLDS(mode == CU_MODULE_EAGER_LOADING || mode == CU_MODULE_LAZY_LOADING);
  CUBIND_BEGIN_QUIET
  WORKS(func_set_shared_mem_config(idle, CU_SHARED_MEM_CONFIG_DEFAULT_BANK_SIZE));
  CUBIND_END_QUIET
  HOLDS(raw::module_load_fat_binary(&module, nullptr) != CUDA_SUCCESS);
}

TEST_F(Images, ALibraryListsItsKernelsAndSharesManagedVariables) {
  CUlibrary library = nullptr;
  CUlibrary owner = nullptr;
  CUkernel kernels[3] = {};
  std::set<std::string> names;
  WORKS(library_load_data(&library, described, nullptr, nullptr, 0, nullptr, nullptr, 0));
  GIVES(flags, 3, library_get_kernel_count(&flags, library));
  WORKS(library_enumerate_kernels(kernels, 3, library));
  for (CUkernel kernel : kernels) {
    ASSERT_EQ(raw::kernel_get_name(&text, kernel), CUDA_SUCCESS);
    names.insert(text);
  }
  HOLDS((names == std::set<std::string>{"idle", "in_fours", "mixed"}));
  GIVES(owner, library, kernel_get_library(&owner, kernels[0]));
  WORKS(kernel_set_cache_config(kernels[0], CU_FUNC_CACHE_PREFER_SHARED, 0));
  FAILS(NOT_FOUND, library_get_managed(&address, &size, library, "absent"));
  ASSERT_EQ(raw::library_get_managed(&address, &size, library, "everywhere"), CUDA_SUCCESS);
  SAME(size, 4);
  WORKS(ctx_synchronize());
  SAME(*reinterpret_cast<int*>(address), 9);
  WORKS(library_unload(library));
}

TEST_F(Images, ALinkKeepsTheKernelsOfEachInput) {
  std::string inputs[] = {described,
                          ".version 8.0\n.target sm_90\n.address_size 64\n"
                          ".visible .entry other(.param .u16 number) { ret; }\n"};
  CUlinkState link = nullptr;
  CUjit_option options[] = {CU_JIT_WALL_TIME, CU_JIT_MAX_REGISTERS};
  void* values[] = {reinterpret_cast<void*>(0xffffffff), reinterpret_cast<void*>(64)};
  WORKS(link_create(2, options, values, &link));
  for (std::string& input : inputs) {
    WORKS(link_add_data(link, CU_JIT_INPUT_PTX, input.data(), input.size() + 1, "name", 0, nullptr,
                        nullptr));
  }
  WORKS(link_complete(link, &host, &size));
  float milliseconds = -1;
  std::memcpy(&milliseconds, &values[0], sizeof milliseconds);
  HOLDS(milliseconds >= 0);
  WORKS(module_load_data(&module, host));
  WORKS(link_destroy(link));
  WORKS(module_get_function(&mixed, module, "mixed"));
  WORKS(module_get_function(&idle, module, "other"));
  std::size_t offset = 0;
  GIVES(size, 2, func_get_param_info(idle, 0, &offset, &size));
  SAME(element<int>("numbers", 0), 7);
}

TEST_F(Images, ALaunchTakesHintsAndRecordsAnEvent) {
  CUevent event = nullptr;
  CUgraph graph = nullptr;
  WORKS(event_create(&event, CU_EVENT_DISABLE_TIMING));
  CUlaunchAttribute attributes[2] = {};
  attributes[0].id = CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT;
  attributes[0].value.sharedMemCarveout = 50;
  attributes[1].id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT;
  attributes[1].value.programmaticEvent.event = event;
  const CUlaunchConfig config{1, 1, 1, 1, 1, 1, 0, stream, attributes, 2};
  WORKS(launch_kernel_ex(&config, idle, nullptr, nullptr));
  WORKS(event_synchronize(event));
  WORKS(stream_begin_capture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  WORKS(launch_kernel_ex(&config, idle, nullptr, nullptr));
  FAILS(CAPTURED_EVENT, event_query(event));
  FAILS(STREAM_CAPTURE_INVALIDATED, stream_end_capture(stream, &graph));
}

TEST_F(Images, OccupancyOfBlocks) {
  int grid = 0;
  GIVES(value, 32, occupancy_max_active_blocks_per_multiprocessor(&value, idle, 32, 0));
  GIVES(value, 7, occupancy_max_active_blocks_per_multiprocessor(&value, idle, 257, 0));
  GIVES(value, 5,
        occupancy_max_active_blocks_per_multiprocessor_with_flags(&value, idle, 32, 40000, 0));
  GIVES(value, 1024, occupancy_max_potential_block_size(&grid, &value, idle, nullptr, 0, 0));
  SAME(grid, 2 * multiprocessors);
  GIVES(value, 128, occupancy_max_potential_block_size(&grid, &value, mixed, nullptr, 0, 0));
  const auto shared_for = [](int threads) -> std::size_t { return threads > 256 ? 500000 : 0; };
  GIVES(value, 256,
        occupancy_max_potential_block_size_with_flags(&grid, &value, idle, shared_for, 0, 0, 0));
  WORKS(occupancy_available_dynamic_smem_per_block(&size, idle, 8, 128));
  HOLDS(size > 233472 / 9 && size <= 233472 / 8);
  FAILS(COOPERATIVE_LAUNCH_TOO_LARGE,
        launch_cooperative_kernel(idle, 5 * static_cast<unsigned>(multiprocessors) + 1, 1, 1, 32, 1,
                                  1, 40000, stream, nullptr));
}

TEST_F(Images, OccupancyOfClusters) {
  CUlaunchAttribute cluster{};
  cluster.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
  cluster.value.clusterDim = {4, 1, 1};
  CUlaunchConfig config{64, 2, 1, 1024, 1, 1, 0, stream, &cluster, 1};
  WORKS(occupancy_max_active_clusters(&value, idle, &config));
  HOLDS(value > multiprocessors / 4 && value <= multiprocessors / 2);
  config.numAttrs = 0;
  GIVES(value, 8, occupancy_max_potential_cluster_size(&value, idle, &config));
  WORKS(module_get_function(&idle, module, "in_fours"));
  GIVES(value, 8, occupancy_max_potential_cluster_size(&value, idle, &config));
}

}  // namespace
