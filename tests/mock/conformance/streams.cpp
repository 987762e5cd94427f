// Streams and events.
#include "suite.hpp"

namespace {

TEST_F(Driver, Streams) {
  CUstream other = nullptr;
  CUgreenCtx green = nullptr;
  CUstreamCaptureStatus capture{};
  unsigned long long ids[2] = {};
  int greatest = 0;
  GIVES(value, 0, ctx_get_stream_priority_range(&value, &greatest));
  HOLDS(greatest < 0);
  WORKS(stream_create_with_priority(&other, CU_STREAM_NON_BLOCKING, -100));
  GIVES(value, greatest, stream_get_priority(other, &value));
  GIVES(flags, CU_STREAM_NON_BLOCKING, stream_get_flags(other, &flags));
  WORKS(stream_get_id(stream, &ids[0]));
  WORKS(stream_get_id(other, &ids[1]));
  HOLDS(ids[0] != ids[1]);
  WORKS(stream_destroy(other));
  WORKS(stream_create_with_priority(&other, 0, 100));
  GIVES(value, 0, stream_get_priority(other, &value));
  for (CUstream one : {stream, CUstream{}, CU_STREAM_LEGACY, CU_STREAM_PER_THREAD}) {
    WORKS(stream_synchronize(one));
    WORKS(stream_query(one));
    GIVES(flags, 0, stream_get_flags(one, &flags));
    GIVES(value, 0, stream_get_priority(one, &value));
    GIVES(value, 0, stream_get_device(one, &value));
    GIVES(seen, context, stream_get_ctx(one, &seen));
    GIVES(green, 0, stream_get_ctx_v2(one, &seen, &green));
    GIVES(capture, CU_STREAM_CAPTURE_STATUS_NONE, stream_is_capturing(one, &capture));
  }
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  WORKS(thread_exchange_stream_capture_mode(&mode));
  EXPECT_EQ(mode, CU_STREAM_CAPTURE_MODE_GLOBAL);
  WORKS(thread_exchange_stream_capture_mode(&mode));
  EXPECT_EQ(mode, CU_STREAM_CAPTURE_MODE_RELAXED);
  FAILS(INVALID_VALUE, stream_create(&other, 0x100));
  FAILS(INVALID_VALUE, stream_create(nullptr, 0));
  FAILS(INVALID_HANDLE, stream_destroy(nullptr));
}

TEST_F(Driver, HostFunctionsRunInOrder) {
  const CUhostFn twice = [](void* data) { *static_cast<int*>(data) *= 2; };
  const CUstreamCallback add = [](CUstream, CUresult status, void* data) {
    *static_cast<int*>(data) += status == CUDA_SUCCESS ? 3 : 0;
  };
  WORKS(stream_add_callback(stream, add, &value, 0));
  WORKS(launch_host_func(stream, twice, &value));
  WORKS(stream_synchronize(stream));
  SAME(value, 6);
  FAILS(INVALID_VALUE, stream_add_callback(stream, add, &value, 1));
  FAILS(INVALID_VALUE, launch_host_func(stream, nullptr, nullptr));
}

TEST_F(Driver, Events) {
  CUevent first = nullptr;
  CUevent second = nullptr;
  CUevent untimed = nullptr;
  float time = -1;
  WORKS(event_create(&first, CU_EVENT_DEFAULT));
  WORKS(event_create(&second, CU_EVENT_BLOCKING_SYNC));
  WORKS(event_create(&untimed, CU_EVENT_DISABLE_TIMING));
  WORKS(event_query(first));
  WORKS(stream_wait_event(stream, first, 0));
  FAILS(INVALID_HANDLE, event_elapsed_time(&time, first, second));
  WORKS(event_record(first, stream));
  WORKS(event_record(untimed, stream));
  WORKS(event_record_with_flags(second, stream, 0));
  WORKS(event_synchronize(second));
  WORKS(event_elapsed_time(&time, first, second));
  HOLDS(time >= 0);
#if CUDA_VERSION < 13000
  WORKS(event_elapsed_time_v2(&time, first, second));
#endif
  FAILS(INVALID_HANDLE, event_elapsed_time(&time, first, untimed));
  FAILS(INVALID_VALUE, event_record_with_flags(first, stream, 8));
  FAILS(INVALID_VALUE, stream_wait_event(stream, first, 8));
  FAILS(INVALID_HANDLE, stream_wait_event(stream, nullptr, 0));
  FAILS(INVALID_VALUE, event_create(&second, CU_EVENT_INTERPROCESS));
  FAILS(INVALID_VALUE, event_create(&second, 0x100));
  FAILS(INVALID_HANDLE, event_query(nullptr));
  FAILS(INVALID_HANDLE, event_destroy(nullptr));
  SAME(create_context(&seen), CUDA_SUCCESS);
  FAILS(INVALID_HANDLE, event_record(first, nullptr));
  WORKS(stream_wait_event(nullptr, first, 0));
  WORKS(ctx_destroy(seen));
  WORKS(event_destroy(first));
}

}  // namespace
