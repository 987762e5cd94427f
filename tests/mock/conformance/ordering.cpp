// What orders work besides events on streams: words in memory, and whole contexts. And the settings
// of a stream.
#include "suite.hpp"

namespace {

void CUDA_CB double_it(void* data) { *static_cast<int*>(data) *= 2; }

TEST_F(Driver, AStreamWaitsForAWordThatAnotherWrites) {
  CUstream other = nullptr;
  cuuint64_t words[3] = {};
  address = allocate(sizeof words);
  WORKS(stream_create(&other, CU_STREAM_NON_BLOCKING));
  WORKS(memset_d8(address, 0, sizeof words));
  WORKS(ctx_synchronize());
  // The writes are queued first, since two streams may share a queue of the hardware.
  WORKS(memset_d8_async(address + 16, 9, 1, other));
  WORKS(stream_write_value32(other, address, 5, 0));
  WORKS(stream_write_value64(other, address + 8, 1ULL << 40U, 0));
  WORKS(stream_wait_value32(stream, address, 4, CU_STREAM_WAIT_VALUE_GEQ));
  WORKS(stream_wait_value64(stream, address + 8, 1ULL << 40U, CU_STREAM_WAIT_VALUE_EQ));
  CUstreamBatchMemOpParams batch[2] = {};
  batch[0].waitValue = {CU_STREAM_MEM_OP_WAIT_VALUE_32, address, {4}, CU_STREAM_WAIT_VALUE_AND, 0};
  batch[1].writeValue = {CU_STREAM_MEM_OP_WRITE_VALUE_32, address + 4, {1}, 0, 0};
  WORKS(stream_batch_mem_op(stream, 2, batch, 0));
  WORKS(memcpy_dtoh_async(words, address, sizeof words, stream));
  WORKS(stream_synchronize(stream));
  SAME(words[0], (1ULL << 32U) + 5);
  SAME(words[1], 1ULL << 40U);
  SAME(words[2], 9);
}

TEST_F(Driver, AContextWaitsForAllTheWorkOfAnother) {
  CUevent event = nullptr;
  WORKS(mem_alloc_host(&host, sizeof value));
  WORKS(event_create(&event, CU_EVENT_DISABLE_TIMING));
  WORKS(memset_d32_async(address_of(host), 7, 1, stream));
  WORKS(ctx_record_event(context, event));
  SAME(create_context(&seen), CUDA_SUCCESS);
  FAILS(INVALID_HANDLE, ctx_record_event(seen, event));
  WORKS(ctx_wait_event(seen, event));
  WORKS(launch_host_func(nullptr, double_it, host));
  WORKS(ctx_synchronize());
  SAME(*static_cast<int*>(host), 14);
  WORKS(ctx_destroy(seen));
}

TEST_F(Driver, AStreamKeepsItsAttributes) {
  CUstream other = nullptr;
  CUstreamAttrValue wanted{};
  CUstreamAttrValue found{};
  WORKS(stream_create_with_priority(&other, 0, -1));
  WORKS(stream_get_attribute(other, CU_LAUNCH_ATTRIBUTE_PRIORITY, &found));
  SAME(found.priority, -1);
  WORKS(stream_get_attribute(stream, CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY, &found));
  std::memcpy(&value, &found, sizeof value);
  SAME(value, -1);
  wanted.syncPolicy = CU_SYNC_POLICY_YIELD;
  WORKS(stream_set_attribute(stream, CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY, &wanted));
  WORKS(stream_get_attribute(stream, CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY, &found));
  SAME(found.syncPolicy, CU_SYNC_POLICY_YIELD);
  wanted.accessPolicyWindow = {reinterpret_cast<void*>(allocate(1 << 20)), 1 << 20, 1,
                               CU_ACCESS_PROPERTY_STREAMING, CU_ACCESS_PROPERTY_NORMAL};
  WORKS(stream_set_attribute(stream, CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW, &wanted));
  WORKS(stream_copy_attributes(other, stream));
  WORKS(stream_get_attribute(other, CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW, &found));
  SAME(found.accessPolicyWindow.num_bytes, 1 << 20);
  FAILS(INVALID_VALUE, stream_set_attribute(stream, CU_LAUNCH_ATTRIBUTE_COOPERATIVE, &wanted));
}

TEST_F(Driver, AGreenContextRecordsAndAwaitsAnEvent) {
  CUdevResource all{};
  CUdevResource part{};
  CUdevResourceDesc partition = nullptr;
  CUgreenCtx green = nullptr;
  CUcontext primary = nullptr;
  CUstream own = nullptr;
  CUevent event = nullptr;
  WORKS(device_primary_ctx_retain(&primary, 0));
  WORKS(ctx_push_current(primary));
  WORKS(device_get_dev_resource(0, &all, CU_DEV_RESOURCE_TYPE_SM));
  WORKS(dev_sm_resource_split_by_count(&part, &(flags = 1), &all, nullptr, 0, 8));
  WORKS(dev_resource_generate_desc(&partition, &part, 1));
  ASSERT_EQ(raw::green_ctx_create(&green, partition, 0, CU_GREEN_CTX_DEFAULT_STREAM), 0);
  WORKS(green_ctx_stream_create(&own, green, CU_STREAM_NON_BLOCKING, 0));
  WORKS(event_create(&event, CU_EVENT_DISABLE_TIMING));
  WORKS(launch_host_func(nullptr, double_it, &(value = 2)));
  WORKS(event_record(event, nullptr));
  WORKS(green_ctx_wait_event(green, event));
  WORKS(launch_host_func(own, double_it, &value));
  WORKS(green_ctx_record_event(green, event));
  WORKS(event_synchronize(event));
  SAME(value, 8);
  WORKS(event_destroy(event));
  WORKS(stream_destroy(own));
  WORKS(green_ctx_destroy(green));
  WORKS(ctx_pop_current(&seen));
  WORKS(device_primary_ctx_release(0));
}

TEST_F(Driver, OnlyAnotherProcessOpensAnInterprocessEvent) {
  CUevent event = nullptr;
  CUipcEventHandle handle{};
  WORKS(event_create(&event, CU_EVENT_DISABLE_TIMING));
  HOLDS(raw::ipc_get_event_handle(&handle, event) != CUDA_SUCCESS);
  WORKS(event_create(&event, CU_EVENT_DISABLE_TIMING | CU_EVENT_INTERPROCESS));
  WORKS(ipc_get_event_handle(&handle, event));
  HOLDS(raw::ipc_open_event_handle(&event, handle) != CUDA_SUCCESS);
}

}  // namespace
