// The model of contexts: each thread's stack, counted primary contexts, and limits.
#include "state.hpp"

namespace cubind_mock {
namespace {

std::vector<Handle>& context_stack() {
  // Not std::thread::id, which a later thread may get again.
  static std::uint64_t threads = 0;
  thread_local const std::uint64_t thread = ++threads;
  return state().context_stacks[thread];
}

Handle top_context() { return context_stack().empty() ? 0 : context_stack().back(); }

Attributes default_limits() {
  return {{CU_LIMIT_STACK_SIZE, 1024},
          {CU_LIMIT_PRINTF_FIFO_SIZE, 8650752},
          {CU_LIMIT_MALLOC_HEAP_SIZE, 8388608},
          {CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT, 2048},
          {CU_LIMIT_MAX_L2_FETCH_GRANULARITY, 64}};
}

CUresult check_context_flags(unsigned flags) {
  const unsigned schedule = flags & CU_CTX_SCHED_MASK;
  CUBIND_REQUIRE((schedule & (schedule - 1)) == 0 && flags <= 0xff, INVALID_VALUE);
  const unsigned modelled = CU_CTX_SCHED_MASK | CU_CTX_MAP_HOST | CU_CTX_LMEM_RESIZE_TO_MAX;
  return (flags & ~modelled) == 0 ? CUDA_SUCCESS : unmodelled("the value of flags", flags);
}

Context& new_context(const char* label, CUdevice device) {
  auto& context = create<Context>(label);
  context.device = device;
  context.attributes = default_limits();
  return context;
}

CUresult create_context(CUcontext* out, bool has_parameters, unsigned flags, CUdevice device) {
  CUBIND_REQUIRE(out != nullptr, INVALID_VALUE);
  CUBIND_REQUIRE(find_device(device), INVALID_DEVICE);
  CUBIND_PASS_ON(check_context_flags(flags));
  if (has_parameters) return unmodelled("a context with parameters");
  Context& context = new_context("context", device);
  context.flags = flags;
  context_stack().push_back(context.handle);
  return give(out, context.handle);
}

#if CUDA_VERSION < 13000
CUBIND_MODEL(cuCtxCreate, init, CUcontext* out, unsigned flags, CUdevice device) {
  return create_context(out, false, flags, device);
}

CUBIND_MODEL(cuCtxCreate_v3, init, CUcontext* out, CUexecAffinityParam*, int count, unsigned flags,
             CUdevice device) {
  return create_context(out, count != 0, flags, device);
}
#endif

#if CUDA_VERSION >= 12050
CUBIND_MODEL(cuCtxCreate_v4, init, CUcontext* out, CUctxCreateParams* parameters, unsigned flags,
             CUdevice device) {
  const bool has_parameters = parameters != nullptr && (parameters->numExecAffinityParams != 0 ||
                                                        parameters->cigParams != nullptr);
  return create_context(out, has_parameters, flags, device);
}
#endif

CUBIND_MODEL(cuCtxDestroy, init, CUcontext handle) {
  CUBIND_REQUIRE(handle != nullptr, INVALID_VALUE);
  const Context* context = find<Context>(handle);
  if (context == nullptr)
    return not_alive(Kind::context, handle_of(handle), CUDA_ERROR_INVALID_CONTEXT);
  CUBIND_REQUIRE(!context->is_primary, INVALID_CONTEXT);
  if (top_context() == context->handle) context_stack().pop_back();
  destroy(Kind::context, context->handle);
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuCtxGetCurrent, init, CUcontext* out) { return give(out, top_context()); }

CUBIND_MODEL(cuCtxSetCurrent, init, CUcontext context) {
  CUBIND_REQUIRE(context == nullptr || find<Context>(context), INVALID_CONTEXT);
  if (!context_stack().empty()) context_stack().pop_back();
  if (context != nullptr) context_stack().push_back(handle_of(context));
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuCtxPushCurrent, init, CUcontext context) {
  CUBIND_REQUIRE(context != nullptr, INVALID_VALUE);
  CUBIND_REQUIRE(find<Context>(context), INVALID_CONTEXT);
  context_stack().push_back(handle_of(context));
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuCtxPopCurrent, init, CUcontext* out) {
  CUBIND_REQUIRE(top_context() != 0, INVALID_CONTEXT);
  give_if_wanted(out, top_context());
  context_stack().pop_back();
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuCtxGetDevice, context, CUdevice* out) { return give(out, current_context().device); }
CUBIND_MODEL(cuCtxGetFlags, context, unsigned* out) { return give(out, current_context().flags); }
CUBIND_MODEL(cuCtxSynchronize, context, void) { return CUDA_SUCCESS; }

/// For functions in which null means the current context.
CUresult named_context(CUcontext handle, const Context*& context) {
  if (handle == nullptr) {
    CUBIND_PASS_ON(check_context());
  }
  context = handle == nullptr ? &current_context() : find<Context>(handle);
  CUBIND_REQUIRE(context != nullptr, INVALID_CONTEXT);
  return context->is_active ? CUDA_SUCCESS : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

CUBIND_MODEL(cuCtxGetApiVersion, init, CUcontext handle, unsigned* version) {
  const Context* context = nullptr;
  CUBIND_PASS_ON(named_context(handle, context));
  return give(version, 3020);
}

#if CUDA_VERSION >= 12000
CUBIND_MODEL(cuCtxGetId, init, CUcontext handle, unsigned long long* id) {
  const Context* context = nullptr;
  CUBIND_PASS_ON(named_context(handle, context));
  return give(id, context->id);
}
#endif

#if CUDA_VERSION >= 13000
CUBIND_MODEL(cuCtxGetDevice_v2, init, CUdevice* device, CUcontext handle) {
  const Context* context = nullptr;
  CUBIND_PASS_ON(named_context(handle, context));
  return give(device, context->device);
}

CUBIND_MODEL(cuCtxSynchronize_v2, init, CUcontext handle) {
  const Context* context = nullptr;
  return named_context(handle, context);
}
#endif

CUBIND_MODEL(cuCtxGetCacheConfig, context, CUfunc_cache* out) {
  return give(out, current_context().cache_config);
}

CUBIND_MODEL(cuCtxSetCacheConfig, context, CUfunc_cache config) {
  if (config > CU_FUNC_CACHE_PREFER_EQUAL) return unmodelled("configuration", config);
  current_context().cache_config = config;
  return CUDA_SUCCESS;
}

CUresult check_limit(CUlimit limit) {
  if (current_context().attributes.count(limit) != 0) return CUDA_SUCCESS;
  CUBIND_REQUIRE(limit < CU_LIMIT_MAX, INVALID_VALUE);
  return unmodelled("limit", limit);
}

CUBIND_MODEL(cuCtxGetLimit, context, std::size_t* value, CUlimit limit) {
  CUBIND_PASS_ON(check_limit(limit));
  return give(value, current_context().attributes[limit]);
}

CUBIND_MODEL(cuCtxSetLimit, context, CUlimit limit, std::size_t value) {
  CUBIND_PASS_ON(check_limit(limit));
  return give(&current_context().attributes[limit], value);
}

// A device keeps one handle for its primary context, through releases and resets.
Context* primary_context(CUdevice ordinal) {
  Device* device = find_device(ordinal);
  if (device == nullptr) return nullptr;
  if (device->primary_context == 0) {
    Context& context = new_context(nullptr, ordinal);
    context.is_primary = true;
    context.is_active = false;
    device->primary_context = context.handle;
  }
  return find<Context>(device->primary_context);
}

void deactivate(Context& primary) {
  destroy_children(primary.handle);
  primary.is_active = false;
  primary.flags = 0;
  primary.attributes = default_limits();
}

CUBIND_MODEL(cuDevicePrimaryCtxRetain, init, CUcontext* out, CUdevice device) {
  Context* context = primary_context(device);
  CUBIND_REQUIRE(context != nullptr, INVALID_DEVICE);
  CUBIND_PASS_ON(give(out, context->handle));
  context->retained += 1;
  context->is_active = true;
  context->label = "primary context";
  context->created_by = state().running->exported.name;
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuDevicePrimaryCtxRelease, init, CUdevice device) {
  Context* context = primary_context(device);
  CUBIND_REQUIRE(context != nullptr, INVALID_DEVICE);
  if (context->retained == 0)
    return not_alive(Kind::context, context->handle, CUDA_ERROR_INVALID_CONTEXT);
  if (--context->retained == 0) {
    state().released[{Kind::context, context->handle}] = describe(*context);
    context->label = nullptr;
    deactivate(*context);
  }
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuDevicePrimaryCtxReset, init, CUdevice device) {
  CUBIND_REQUIRE(find_device(device), INVALID_DEVICE);
  deactivate(*primary_context(device));
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuDevicePrimaryCtxGetState, init, CUdevice device, unsigned* flags, int* active) {
  CUBIND_REQUIRE(find_device(device), INVALID_DEVICE);
  CUBIND_PASS_ON(give(flags, primary_context(device)->flags));
  return give(active, primary_context(device)->is_active);
}

CUBIND_MODEL(cuDevicePrimaryCtxSetFlags, init, CUdevice device, unsigned flags) {
  CUBIND_REQUIRE(find_device(device), INVALID_DEVICE);
  CUBIND_PASS_ON(check_context_flags(flags));
  return give(&primary_context(device)->flags, flags);
}

}  // namespace

CUresult check_context() {
  CUBIND_REQUIRE(top_context() != 0, INVALID_CONTEXT);
  const Context* context = find<Context>(top_context());
  return context != nullptr && context->is_active ? CUDA_SUCCESS : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

Context& current_context() { return *find<Context>(top_context()); }

}  // namespace cubind_mock
