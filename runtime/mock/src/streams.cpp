// The model of streams and events. Work is done at once, so nothing is ever pending.
#include "state.hpp"

#include <chrono>

namespace cubind_mock {
namespace {

constexpr int greatest_priority = -5;

struct Stream : Object {
  static constexpr Kind kind = Kind::stream;
  int priority = 0;
};

struct Event : Object {
  static constexpr Kind kind = Kind::event;
  bool is_recorded = false;
  std::chrono::steady_clock::time_point time;
};

bool is_default_stream(CUstream stream) {
  return stream == nullptr || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD;
}

CUresult destroy_handle(Kind kind, Handle handle) {
  if (find(kind, handle) == nullptr) return not_alive(kind, handle, CUDA_ERROR_INVALID_HANDLE);
  destroy(kind, handle);
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuCtxGetStreamPriorityRange, context, int* least, int* greatest) {
  give_if_wanted(least, 0);
  return give_if_wanted(greatest, greatest_priority);
}

CUBIND_MODEL(cuStreamCreateWithPriority, context, CUstream* out, unsigned flags, int priority) {
  CUBIND_REQUIRE(out != nullptr && flags <= CU_STREAM_NON_BLOCKING, INVALID_VALUE);
  auto& stream = create<Stream>("stream", current_context().handle);
  stream.flags = flags;
  stream.priority = priority > 0 ? 0 : priority < greatest_priority ? greatest_priority : priority;
  return give(out, stream.handle);
}

CUBIND_MODEL(cuStreamCreate, context, CUstream* out, unsigned flags) {
  return model_cuStreamCreateWithPriority(out, flags, 0);
}

CUBIND_MODEL(cuStreamDestroy, init, CUstream stream) {
  return destroy_handle(Kind::stream, handle_of(stream));
}

CUBIND_MODEL(cuStreamQuery, init, CUstream stream) { return check_stream(stream); }
CUBIND_MODEL(cuStreamSynchronize, init, CUstream stream) { return check_stream(stream); }

CUBIND_MODEL(cuStreamGetFlags, init, CUstream stream, unsigned* flags) {
  CUBIND_PASS_ON(check_stream(stream));
  return give(flags, is_default_stream(stream) ? 0 : find<Stream>(stream)->flags);
}

CUBIND_MODEL(cuStreamGetPriority, init, CUstream stream, int* priority) {
  CUBIND_PASS_ON(check_stream(stream));
  return give(priority, is_default_stream(stream) ? 0 : find<Stream>(stream)->priority);
}

CUBIND_MODEL(cuStreamGetCtx, init, CUstream stream, CUcontext* out) {
  Context* context = nullptr;
  CUBIND_PASS_ON(check_stream(stream, &context));
  return give(out, context->handle);
}

#if CUDA_VERSION >= 12000
CUBIND_MODEL(cuStreamGetId, init, CUstream stream, unsigned long long* id) {
  CUBIND_PASS_ON(check_stream(stream));
  if (is_default_stream(stream)) return unmodelled("the id of a default stream");
  return give(id, find<Stream>(stream)->id);
}
#endif

#if CUDA_VERSION >= 12050
CUBIND_MODEL(cuStreamGetCtx_v2, init, CUstream stream, CUcontext* out, CUgreenCtx* green) {
  CUBIND_PASS_ON(model_cuStreamGetCtx(stream, out));
  return give_if_wanted(green, nullptr);
}
#endif

#if CUDA_VERSION >= 12080
CUBIND_MODEL(cuStreamGetDevice, init, CUstream stream, CUdevice* device) {
  Context* context = nullptr;
  CUBIND_PASS_ON(check_stream(stream, &context));
  return give(device, context->device);
}
#endif

CUBIND_MODEL(cuStreamIsCapturing, init, CUstream stream, CUstreamCaptureStatus* status) {
  CUBIND_PASS_ON(check_stream(stream));
  return give(status, CU_STREAM_CAPTURE_STATUS_NONE);
}

// Nothing is ever captured, but arrays set the mode around every allocation.
CUBIND_MODEL(cuThreadExchangeStreamCaptureMode, init, CUstreamCaptureMode* mode) {
  thread_local CUstreamCaptureMode current = CU_STREAM_CAPTURE_MODE_GLOBAL;
  CUBIND_REQUIRE(mode != nullptr, INVALID_VALUE);
  std::swap(current, *mode);
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuStreamWaitEvent, init, CUstream stream, CUevent event, unsigned flags) {
  CUBIND_PASS_ON(check_stream(stream));
  CUBIND_REQUIRE(find<Event>(event), INVALID_HANDLE);
  CUBIND_REQUIRE(flags <= CU_EVENT_WAIT_EXTERNAL, INVALID_VALUE);
  return flags == 0 ? CUDA_SUCCESS : unmodelled("the value of flags", flags);
}

CUBIND_MODEL(cuLaunchHostFunc, init, CUstream stream, CUhostFn function, void* data) {
  CUBIND_PASS_ON(check_stream(stream));
  CUBIND_REQUIRE(function != nullptr, INVALID_VALUE);
  state().afterwards = [=] { function(data); };
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuStreamAddCallback, init, CUstream stream, CUstreamCallback function, void* data,
             unsigned flags) {
  CUBIND_PASS_ON(check_stream(stream));
  CUBIND_REQUIRE(function != nullptr && flags == 0, INVALID_VALUE);
  state().afterwards = [=] { function(stream, CUDA_SUCCESS, data); };
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuEventCreate, context, CUevent* out, unsigned flags) {
  constexpr unsigned known =
      CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING | CU_EVENT_INTERPROCESS;
  CUBIND_REQUIRE(out != nullptr && (flags & ~known) == 0, INVALID_VALUE);
  CUBIND_REQUIRE(!(flags & CU_EVENT_INTERPROCESS) || (flags & CU_EVENT_DISABLE_TIMING),
                 INVALID_VALUE);
  auto& event = create<Event>("event", current_context().handle);
  event.flags = flags;
  return give(out, event.handle);
}

CUBIND_MODEL(cuEventDestroy, init, CUevent event) {
  return destroy_handle(Kind::event, handle_of(event));
}

CUBIND_MODEL(cuEventRecord, init, CUevent handle, CUstream stream) {
  Context* context = nullptr;
  CUBIND_PASS_ON(check_stream(stream, &context));
  Event* event = find<Event>(handle);
  CUBIND_REQUIRE(event != nullptr && event->parent == context->handle, INVALID_HANDLE);
  event->is_recorded = true;
  event->time = std::chrono::steady_clock::now();
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuEventRecordWithFlags, init, CUevent event, CUstream stream, unsigned flags) {
  CUBIND_REQUIRE(flags <= CU_EVENT_RECORD_EXTERNAL, INVALID_VALUE);
  return flags == 0 ? model_cuEventRecord(event, stream) : unmodelled("the value of flags", flags);
}

CUBIND_MODEL(cuEventQuery, init, CUevent event) {
  return find<Event>(event) != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

CUBIND_MODEL(cuEventSynchronize, init, CUevent event) { return model_cuEventQuery(event); }

CUBIND_MODEL(cuEventElapsedTime, init, float* milliseconds, CUevent start, CUevent end) {
  for (const Event* event : {find<Event>(start), find<Event>(end)}) {
    CUBIND_REQUIRE(event && event->is_recorded && !(event->flags & CU_EVENT_DISABLE_TIMING),
                   INVALID_HANDLE);
  }
  const auto elapsed = find<Event>(end)->time - find<Event>(start)->time;
  return give(milliseconds, std::chrono::duration<float, std::milli>(elapsed).count());
}

#if CUDA_VERSION >= 12080 && CUDA_VERSION < 13000
CUBIND_MODEL(cuEventElapsedTime_v2, init, float* milliseconds, CUevent start, CUevent end) {
  return model_cuEventElapsedTime(milliseconds, start, end);
}
#endif

}  // namespace

CUresult check_stream(CUstream stream, Context** context) {
  if (is_default_stream(stream)) {
    CUBIND_PASS_ON(check_context());
    return give_if_wanted(context, &current_context());
  }
  CUBIND_REQUIRE(find<Stream>(stream), INVALID_HANDLE);
  return give_if_wanted(context, find<Context>(find<Stream>(stream)->parent));
}

}  // namespace cubind_mock
