// The model of contexts: each thread's stack, counted primary contexts, and limits.
#include "order.hpp"

namespace cubind_mock {
namespace {

std::vector<Handle>& context_stack() { return calling_thread().contexts; }

bool is_usable(CUcontext handle) {
  const Context* context = find<Context>(handle);
  return context != nullptr && context->is_usable;
}

Context& owner_of(Context& context) {
  return context.primary != 0 ? *find<Context>(context.primary) : context;
}

Handle top_context() { return context_stack().empty() ? 0 : context_stack().back(); }

Attributes default_limits() {
  return {{CU_LIMIT_STACK_SIZE, 1024},
          {CU_LIMIT_PRINTF_FIFO_SIZE, 8650752},
          {CU_LIMIT_MALLOC_HEAP_SIZE, 8388608},
          {CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT, 2048},
          {CU_LIMIT_MAX_L2_FETCH_GRANULARITY, 64},
          {CU_LIMIT_PERSISTING_L2_CACHE_SIZE, 0}};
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
  CUBIND_PASS_ON(check_device(device));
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
  if (find<Context>(handle)) wait_for_all();
  const Context* context = find<Context>(handle);
  if (context == nullptr)
    return not_alive(Kind::context, handle_of(handle), CUDA_ERROR_INVALID_CONTEXT);
  CUBIND_REQUIRE(!context->is_primary && context->primary == 0, INVALID_CONTEXT);
  if (top_context() == context->handle) context_stack().pop_back();
  destroy(Kind::context, context->handle);
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuCtxAttach, context, CUcontext* out, unsigned flags) {
  CUBIND_REQUIRE(out != nullptr && flags == 0, INVALID_VALUE);
  Context& context = innermost_context();
  if (context.primary != 0) return unmodelled("attaching to a green context");
  if (!context.is_primary) context.retained += 1;
  return give(out, context.handle);
}

CUBIND_MODEL(cuCtxDetach, init, CUcontext handle) {
  Context* context = find<Context>(handle);
  if (context == nullptr)
    return not_alive(Kind::context, handle_of(handle), CUDA_ERROR_INVALID_CONTEXT);
  CUBIND_REQUIRE(context->handle == top_context(), INVALID_CONTEXT);
  if (context->primary != 0) return unmodelled("detaching from a green context");
  return context->is_primary || context->retained-- > 0 ? CUDA_SUCCESS : model_cuCtxDestroy(handle);
}

CUBIND_MODEL(cuCtxGetCurrent, init, CUcontext* out) { return give(out, top_context()); }

CUBIND_MODEL(cuCtxSetCurrent, init, CUcontext context) {
  CUBIND_REQUIRE(context == nullptr || is_usable(context), INVALID_CONTEXT);
  if (!context_stack().empty()) context_stack().pop_back();
  if (context != nullptr) context_stack().push_back(handle_of(context));
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuCtxPushCurrent, init, CUcontext context) {
  CUBIND_REQUIRE(context != nullptr, INVALID_VALUE);
  CUBIND_REQUIRE(is_usable(context), INVALID_CONTEXT);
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
CUBIND_MODEL(cuCtxGetFlags, context, unsigned* out) {
  const Context& context = current_context();
  return give(out, context.flags | (context.is_primary ? unsigned{CU_CTX_MAP_HOST} : 0));
}

CUresult wait_for_context(const Context& context) {
  CUBIND_PASS_ON(check_no_capture_in(context));
  return wait_for(clock_of(context));
}

CUBIND_MODEL(cuCtxSynchronize, context, void) { return wait_for_context(innermost_context()); }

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
  CUBIND_PASS_ON(named_context(handle, context));
  return wait_for_context(*context);
}
#endif

#if CUDA_VERSION >= 12010
CUBIND_MODEL(cuCtxSetFlags, context, unsigned flags) {
  CUBIND_PASS_ON(check_context_flags(flags));
  return give(&current_context().flags, flags);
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
  CUBIND_REQUIRE(limit != CU_LIMIT_DEV_RUNTIME_SYNC_DEPTH, UNSUPPORTED_LIMIT);
  return unmodelled("limit", limit);
}

CUBIND_MODEL(cuCtxGetLimit, context, std::size_t* value, CUlimit limit) {
  CUBIND_PASS_ON(check_limit(limit));
  return give(value, current_context().attributes[limit]);
}

CUBIND_MODEL(cuCtxSetLimit, context, CUlimit limit, std::size_t value) {
  CUBIND_PASS_ON(check_limit(limit));
  const std::size_t most = limit == CU_LIMIT_STACK_SIZE                 ? 512 << 10
                           : limit == CU_LIMIT_MAX_L2_FETCH_GRANULARITY ? 128
                                                                        : SIZE_MAX;
  if (value > most) {
    return explain(CUDA_ERROR_INVALID_VALUE, "This limit is at most " + std::to_string(most));
  }
  if (limit == CU_LIMIT_PERSISTING_L2_CACHE_SIZE) {
    const auto room = device_attribute(current_context().device,
                                       CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE);
    value = std::min(value, static_cast<std::size_t>(room));
  }
  return give(&current_context().attributes[limit], value);
}

// A device keeps one handle for its primary context, through releases and resets.
Context* primary_context(CUdevice ordinal) {
  Device* device = find_device(ordinal);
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
  CUBIND_PASS_ON(check_device(device));
  CUBIND_REQUIRE(out != nullptr, INVALID_VALUE);
  return give(out, retain_primary(device).handle);
}

CUBIND_MODEL(cuDevicePrimaryCtxRelease, init, CUdevice device) {
  CUBIND_PASS_ON(check_device(device));
  return release_primary(device);
}

CUBIND_MODEL(cuDevicePrimaryCtxReset, init, CUdevice device) {
  CUBIND_PASS_ON(check_device(device));
  for (const Object* other : all(Kind::context)) {
    CUBIND_REQUIRE(other->device != device || static_cast<const Context*>(other)->primary == 0,
                   NOT_PERMITTED);
  }
  deactivate(*primary_context(device));
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuDevicePrimaryCtxGetState, init, CUdevice device, unsigned* flags, int* active) {
  CUBIND_PASS_ON(check_device(device));
  CUBIND_PASS_ON(give(flags, primary_context(device)->flags));
  return give(active, primary_context(device)->is_active);
}

CUBIND_MODEL(cuDevicePrimaryCtxSetFlags, init, CUdevice device, unsigned flags) {
  CUBIND_PASS_ON(check_device(device));
  CUBIND_PASS_ON(check_context_flags(flags));
  return give(&primary_context(device)->flags, flags);
}

}  // namespace

CUresult check_context() {
  CUBIND_REQUIRE(!is_in_callback, NOT_PERMITTED);
  if (top_context() == 0) return explain(CUDA_ERROR_INVALID_CONTEXT, "This thread has no context");
  Context* context = find<Context>(top_context());
  CUBIND_REQUIRE(context != nullptr && owner_of(*context).is_active, CONTEXT_IS_DESTROYED);
  return CUDA_SUCCESS;
}

CUresult check_context_if_any() { return top_context() != 0 ? check_context() : CUDA_SUCCESS; }

Context& innermost_context() { return *find<Context>(top_context()); }
Context& current_context() { return owner_of(innermost_context()); }

CUresult named_context(CUcontext handle, const Context*& context) {
  if (handle == nullptr) {
    CUBIND_PASS_ON(check_context());
  }
  context = handle == nullptr ? &innermost_context() : find<Context>(handle);
  CUBIND_REQUIRE(context || state().released.count({Kind::context, handle_of(handle)}) == 0,
                 CONTEXT_IS_DESTROYED);
  CUBIND_REQUIRE(context != nullptr && context->is_usable, INVALID_CONTEXT);
  return context->is_active ? CUDA_SUCCESS : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

void Context::end() {
  destroy_children(handle);
  forget_order(*this);
}

Context& retain_primary(CUdevice device) {
  Context& context = *primary_context(device);
  if (!context.is_active) context.id = new_id();
  context.retained += 1;
  context.is_active = true;
  context.label = "primary context";
  context.created_by = called_name();
  return context;
}

CUresult release_primary(CUdevice device) {
  if (primary_context(device)->retained == 1) wait_for_all();
  Context& context = *primary_context(device);
  if (context.retained == 0)
    return not_alive(Kind::context, context.handle, CUDA_ERROR_INVALID_CONTEXT);
  if (--context.retained == 0) {
    state().released[{Kind::context, context.handle}] = describe(context);
    context.label = nullptr;
    deactivate(context);
  }
  return CUDA_SUCCESS;
}

}  // namespace cubind_mock
