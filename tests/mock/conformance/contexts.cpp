// Initialisation, entry points, devices and contexts.
#include <thread>

#include "suite.hpp"

namespace {

class Start : public testing::Environment {
  void SetUp() override {
    prepare();
    int value = 0;
    CUcontext context = nullptr;
    CUdeviceptr address = 0;
    WORKS(driver_get_version(&value));
    HOLDS(value >= 12000);
    FAILS(NOT_INITIALIZED, device_get_count(&value));
    FAILS(NOT_INITIALIZED, ctx_get_current(&context));
    FAILS(NOT_INITIALIZED, mem_alloc(&address, 1));
    FAILS(INVALID_VALUE, init(1));
    WORKS(init(0));
    WORKS(init(0));
  }
  void TearDown() override { finish(); }
};

const testing::Environment* const start = testing::AddGlobalTestEnvironment(new Start);

TEST_F(Driver, Errors) {
  WORKS(get_error_name(CUDA_ERROR_OUT_OF_MEMORY, &text));
  EXPECT_STREQ(text, "CUDA_ERROR_OUT_OF_MEMORY");
  WORKS(get_error_string(CUDA_ERROR_OUT_OF_MEMORY, &text));
  EXPECT_STREQ(text, "out of memory");
  WORKS(get_error_string(CUDA_SUCCESS, &text));
  EXPECT_STREQ(text, "no error");
  FAILS(INVALID_VALUE, get_error_name(static_cast<CUresult>(1001), &text));
  HOLDS(text == nullptr);
  FAILS(INVALID_VALUE, get_error_string(static_cast<CUresult>(1001), &text));
  FAILS(INVALID_VALUE, driver_get_version(nullptr));
}

TEST_F(Driver, EntryPoints) {
  CUdriverProcAddressQueryResult result{};
  GIVES(result, CU_GET_PROC_ADDRESS_SUCCESS,
        get_proc_address("cuCtxGetCurrent", &host, 12000, 0, &result));
  ASSERT_NE(host, nullptr);
  SAME(reinterpret_cast<decltype(&cuCtxGetCurrent)>(host)(&seen), CUDA_SUCCESS);
  SAME(seen, context);
  GIVES(host, 0, get_proc_address("cuNothing", &host, 12000, 0, &result));
  SAME(result, CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
  GIVES(host, 0, get_proc_address("cuMemAlloc_v2", &host, 12000, 0, &result));
  GIVES(host, 0, get_proc_address("cuMemAllocAsync", &host, 11010, 0, &result));
  SAME(result, CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT);
  FAILS(INVALID_VALUE, get_proc_address("cuInit", &host, 99000, 0, nullptr));
  FAILS(INVALID_VALUE, get_proc_address("cuInit", &host, 12000, 4, nullptr));
  void* legacy = nullptr;
  WORKS(get_proc_address("cuMemcpy", &legacy, 12000, CU_GET_PROC_ADDRESS_LEGACY_STREAM, nullptr));
  GIVES(host, legacy, get_proc_address("cuMemcpy", &host, 12000, 0, nullptr));
  WORKS(get_proc_address("cuMemcpy", &host, 12000, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM,
                         nullptr));
  HOLDS(host != nullptr && host != legacy);
}

TEST_F(Driver, Devices) {
  int count = 0;
  char name[8] = "#######";
  CUuuid uuid{};
  WORKS(device_get_count(&count));
  GIVES(value, 0, device_get(&value, 0));
  FAILS(INVALID_DEVICE, device_get(&value, count));
  FAILS(INVALID_DEVICE, device_get(&value, -1));
  FAILS(INVALID_VALUE, device_get(nullptr, 0));
  WORKS(device_get_name(name, 4, 0));
  SAME(std::strlen(name), 3);
  SAME(name[4], '#');
  FAILS(INVALID_DEVICE, device_get_name(name, 4, count));
  FAILS(INVALID_VALUE, device_get_name(nullptr, 4, 0));
  WORKS(device_total_mem(&size, 0));
  HOLDS(size >> 30U != 0);
  FAILS(INVALID_DEVICE, device_total_mem(&size, count));
  WORKS(device_get_uuid(&uuid, 0));
  FAILS(INVALID_DEVICE, device_get_uuid(&uuid, count));
#if CUDA_VERSION < 13000
  WORKS(device_get_uuid_v2(&uuid, 0));
#endif
  GIVES(value, 32, device_get_attribute(&value, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 0));
  GIVES(value, 1024, device_get_attribute(&value, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0));
  GIVES(value, 65535, device_get_attribute(&value, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 0));
  FAILS(INVALID_DEVICE, device_get_attribute(&value, CU_DEVICE_ATTRIBUTE_WARP_SIZE, count));
  FAILS(INVALID_VALUE, device_get_attribute(&value, static_cast<CUdevice_attribute>(0), 0));
  FAILS(INVALID_VALUE, device_get_attribute(&value, static_cast<CUdevice_attribute>(255), 0));
}

TEST_F(Driver, EachThreadHasAStackOfContexts) {
  CUcontext other = nullptr;
  SAME(create_context(&other, CU_CTX_SCHED_YIELD), CUDA_SUCCESS);
  GIVES(seen, other, ctx_get_current(&seen));
  GIVES(flags, CU_CTX_SCHED_YIELD, ctx_get_flags(&flags));
  GIVES(seen, other, ctx_pop_current(&seen));
  GIVES(seen, context, ctx_get_current(&seen));
  WORKS(ctx_push_current(context));
  WORKS(ctx_set_current(other));
  WORKS(ctx_set_current(nullptr));
  GIVES(seen, context, ctx_get_current(&seen));
  FAILS(INVALID_VALUE, ctx_push_current(nullptr));
  std::thread([&] {
    GIVES(seen, 0, ctx_get_current(&seen));
    FAILS(INVALID_CONTEXT, ctx_pop_current(&seen));
    FAILS(INVALID_CONTEXT, ctx_synchronize());
    FAILS(INVALID_CONTEXT, ctx_get_device(&value));
    FAILS(INVALID_CONTEXT, mem_alloc(&address, 1));
    FAILS(INVALID_CONTEXT, stream_query(nullptr));
    WORKS(stream_query(stream));
    WORKS(ctx_set_current(nullptr));
  }).join();
  WORKS(ctx_push_current(other));
  WORKS(ctx_destroy(other));
  GIVES(seen, context, ctx_get_current(&seen));
}

TEST_F(Driver, WhatNeedsNoCurrentContext) {
  const CUdeviceptr memory = allocate(8);
  CUevent event = nullptr;
  WORKS(event_create(&event, 0));
  WORKS(mem_alloc_host(&host, 8));
  WORKS(ctx_pop_current(nullptr));
  FAILS(INVALID_CONTEXT, memset_d8(memory, 0, 8));
  FAILS(INVALID_CONTEXT, memcpy_dtoh(host, memory, 8));
  WORKS(memset_d8_async(memory, 0, 8, stream));
  WORKS(memcpy_dtoh_async(host, memory, 8, stream));
  WORKS(event_record(event, stream));
  WORKS(event_synchronize(event));
  WORKS(pointer_get_attribute(&flags, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, memory));
  WORKS(event_destroy(event));
  WORKS(stream_destroy(stream));
  WORKS(mem_free_host(host));
  WORKS(mem_free(memory));
}

TEST_F(Driver, AContextTakesItsMemoryAlongAndStaysOnOtherStacks) {
  CUcontext other = nullptr;
  SAME(create_context(&other), CUDA_SUCCESS);
  address = allocate(8);
  std::thread([&] { WORKS(ctx_destroy(other)); }).join();
  GIVES(seen, other, ctx_get_current(&seen));
  FAILS(CONTEXT_IS_DESTROYED, ctx_synchronize());
  WORKS(ctx_pop_current(&seen));
  FAILS(INVALID_VALUE, mem_free(address));
}

TEST_F(Driver, Contexts) {
  unsigned long long id = 0;
  unsigned long long same = 1;
  CUfunc_cache cache{};
  GIVES(value, 0, ctx_get_device(&value));
  GIVES(flags, 3020, ctx_get_api_version(context, &flags));
  WORKS(ctx_synchronize());
  WORKS(ctx_get_id(context, &id));
  GIVES(same, id, ctx_get_id(nullptr, &same));
  GIVES(cache, CU_FUNC_CACHE_PREFER_NONE, ctx_get_cache_config(&cache));
  WORKS(ctx_set_cache_config(CU_FUNC_CACHE_PREFER_L1));
  GIVES(cache, CU_FUNC_CACHE_PREFER_L1, ctx_get_cache_config(&cache));
  SAME(create_context(&seen, 0, 999), CUDA_ERROR_INVALID_DEVICE);
  SAME(create_context(&seen, 0x1000), CUDA_ERROR_INVALID_VALUE);
  SAME(create_context(&seen, CU_CTX_SCHED_SPIN | CU_CTX_SCHED_YIELD), CUDA_ERROR_INVALID_VALUE);
  FAILS(INVALID_VALUE, ctx_destroy(nullptr));
#if CUDA_VERSION >= 13000
  GIVES(value, 0, ctx_get_device_v2(&value, context));
  WORKS(ctx_synchronize_v2(nullptr));
#else
  WORKS(ctx_create_v3(&seen, nullptr, 0, 0, 0));
  WORKS(ctx_destroy(seen));
  WORKS(ctx_create_v4(&seen, nullptr, 0, 0));
  WORKS(ctx_destroy(seen));
#endif
}

TEST_F(Driver, Limits) {
  GIVES(size, 1024, ctx_get_limit(&size, CU_LIMIT_STACK_SIZE));
  GIVES(size, 8 << 20, ctx_get_limit(&size, CU_LIMIT_MALLOC_HEAP_SIZE));
  GIVES(size, 2048, ctx_get_limit(&size, CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT));
  GIVES(size, 64, ctx_get_limit(&size, CU_LIMIT_MAX_L2_FETCH_GRANULARITY));
  WORKS(ctx_get_limit(&size, CU_LIMIT_PRINTF_FIFO_SIZE));
  HOLDS(size >= 1U << 20U);
  WORKS(ctx_set_limit(CU_LIMIT_STACK_SIZE, 2048));
  GIVES(size, 2048, ctx_get_limit(&size, CU_LIMIT_STACK_SIZE));
  FAILS(INVALID_VALUE, ctx_get_limit(&size, CU_LIMIT_MAX));
}

TEST_F(Driver, APrimaryContextIsCounted) {
  CUcontext primary = nullptr;
  GIVES(value, 0, device_primary_ctx_get_state(0, &flags, &value));
  FAILS(INVALID_CONTEXT, device_primary_ctx_release(0));
  FAILS(INVALID_DEVICE, device_primary_ctx_retain(&primary, 999));
  WORKS(device_primary_ctx_set_flags(0, CU_CTX_SCHED_BLOCKING_SYNC));
  WORKS(device_primary_ctx_retain(&primary, 0));
  GIVES(seen, primary, device_primary_ctx_retain(&seen, 0));
  GIVES(seen, context, ctx_get_current(&seen));
  FAILS(INVALID_CONTEXT, ctx_destroy(primary));
  WORKS(device_primary_ctx_release(0));
  GIVES(value, 1, device_primary_ctx_get_state(0, &flags, &value));
  SAME(flags, CU_CTX_SCHED_BLOCKING_SYNC);
  WORKS(ctx_push_current(primary));
  address = allocate(8);
  WORKS(device_primary_ctx_release(0));
  GIVES(value, 0, device_primary_ctx_get_state(0, &flags, &value));
  SAME(flags, 0);
  FAILS(CONTEXT_IS_DESTROYED, ctx_synchronize());
  GIVES(seen, primary, device_primary_ctx_retain(&seen, 0));
  FAILS(INVALID_VALUE, mem_free(address));
  WORKS(device_primary_ctx_reset(0));
  GIVES(value, 0, device_primary_ctx_get_state(0, &flags, &value));
  FAILS(CONTEXT_IS_DESTROYED, ctx_synchronize());
  WORKS(device_primary_ctx_release(0));
  FAILS(INVALID_CONTEXT, device_primary_ctx_release(0));
  WORKS(ctx_pop_current(&seen));
}

}  // namespace
