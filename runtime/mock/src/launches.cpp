// The model of launches: checked and logged, and never run.
#include <cstdio>

#include "code.hpp"
#include "streams.hpp"

namespace cubind_mock {
namespace {

bool fits(const mock::extent& size, int device, CUdevice_attribute limit_of_x) {
  int limit = limit_of_x;
  for (const unsigned length : {size.x, size.y, size.z}) {
    if (length == 0 || length > device_attribute(device, static_cast<CUdevice_attribute>(limit++)))
      return false;
  }
  return true;
}

CUresult check_cluster(const mock::launch& launch, const Function& function) {
  mock::extent size{};
  CUBIND_PASS_ON(cluster_of(function, launch.attributes, size));
  if (size.x == 0) {
    CUBIND_REQUIRE(function_attribute(function, CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET) == 0,
                   INVALID_CLUSTER_SIZE);
    return CUDA_SUCCESS;
  }
  if (launch.grid.x % size.x == 0 && launch.grid.y % size.y == 0 && launch.grid.z % size.z == 0) {
    return CUDA_SUCCESS;
  }
  return explain(CUDA_ERROR_INVALID_CLUSTER_SIZE, "The cluster does not divide the grid");
}

CUresult check_launch_attribute(const CUlaunchAttribute& attribute) {
  const int id = attribute.id;
  const unsigned value = word_of(attribute);
  if (id == carveout_attribute) CUBIND_REQUIRE(value + 1 <= 101, INVALID_VALUE);
  if (id == cluster_mode_attribute) CUBIND_REQUIRE(value <= allows_more, INVALID_VALUE);
  if (!is_modelled_attribute(id) || (id == updatable_attribute && value != 0) ||
      (id == shared_mode_attribute && value > allows_more)) {
    return unmodelled("launch attribute", id);
  }
  return CUDA_SUCCESS;
}

std::int64_t most_shared_bytes(const mock::launch& launch, const Function& function) {
  const unsigned mode = word_of(launch.attributes, shared_mode_attribute);
  if (mode == 0)
    return function_attribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
  return device_attribute(function.device,
                          mode == allows_more
                              ? CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN
                              : CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK) -
         function_attribute(function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
}

CUresult check_launch(const mock::launch& launch, const Function& function) {
  for (const CUlaunchAttribute& attribute : launch.attributes)
    CUBIND_PASS_ON(check_launch_attribute(attribute));
  CUBIND_REQUIRE(fits(launch.grid, function.device, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X),
                 INVALID_VALUE);
  const auto threads = function_attribute(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  if (!fits(launch.block, function.device, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X) ||
      volume(launch.block) > threads) {
    const auto [x, y, z] = launch.block;
    const auto registers = function_attribute(function, CU_FUNC_ATTRIBUTE_NUM_REGS);
    const bool lacks_registers = threads < volume(launch.block) && volume(launch.block) <= 1024 &&
                                 threads == 32 * warps_with(registers, function.device);
    return explain(lacks_registers ? CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES : CUDA_ERROR_INVALID_VALUE,
                   "A block of (" + std::to_string(x) + ',' + std::to_string(y) + ',' +
                       std::to_string(z) + ") does not fit the device, or the kernel's limit of " +
                       std::to_string(threads) + " threads");
  }
  const std::int64_t shared = most_shared_bytes(launch, function);
  if (launch.shared_bytes > shared) {
    return explain(CUDA_ERROR_INVALID_VALUE,
                   "The launch asks for " + std::to_string(launch.shared_bytes) +
                       " bytes of shared memory, and the kernel allows " + std::to_string(shared));
  }
  if (word_of(launch.attributes, CU_LAUNCH_ATTRIBUTE_COOPERATIVE) != 0) {
    CUBIND_REQUIRE(
        volume(launch.grid) <= resident_blocks(function, volume(launch.block), launch.shared_bytes),
        COOPERATIVE_LAUNCH_TOO_LARGE);
  }
  return check_cluster(launch, function);
}

std::string text_of(const std::string& bytes, Category category) {
  std::uint64_t bits = 0;
  if (bytes.size() > sizeof bits || bytes.empty()) return "{...}";
  std::memcpy(&bits, bytes.data(), bytes.size());
  const std::uint64_t sign = std::uint64_t{1} << (8 * bytes.size() - 1);
  if (category == Category::signed_number)
    return std::to_string(static_cast<std::int64_t>((bits ^ sign) - sign));
  if (category == Category::unsigned_number && !is_made_up(bits)) return std::to_string(bits);
  if (category != Category::real || bytes.size() < sizeof(float)) return hexadecimal(bits);
  char text[32];
  std::snprintf(text, sizeof text, "%g",
                bytes.size() == sizeof(float) ? double{number_at<float>(bytes, 0)}
                                              : number_at<double>(bytes, 0));
  return text;
}

CUresult copy_arguments(KernelCall& call, const Declaration& declared, void** each, void** extra) {
  CUBIND_REQUIRE(each == nullptr || extra == nullptr, INVALID_VALUE);
  const char* buffer = nullptr;
  std::size_t size = 0;
  for (; extra != nullptr && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    CUBIND_REQUIRE(extra[1] != nullptr, INVALID_VALUE);
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) {
      buffer = static_cast<const char*>(extra[1]);
    } else {
      CUBIND_REQUIRE(extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE, INVALID_VALUE);
      size = *static_cast<const std::size_t*>(extra[1]);
    }
  }
  for (const mock::parameter& parameter : declared.parameters) {
    const bool is_in_buffer = buffer != nullptr && parameter.offset + parameter.size <= size;
    const void* value = each != nullptr ? *each++
                        : is_in_buffer  ? buffer + parameter.offset
                                        : nullptr;
    CUBIND_REQUIRE(value != nullptr, INVALID_VALUE);
    const std::string bytes(static_cast<const char*>(value), parameter.size);
    const std::size_t index = call.launch.arguments.size();
    call.launch.arguments.push_back(
        {"", bytes,
         text_of(bytes,
                 declared.categories.empty() ? Category::other : declared.categories[index])});
  }
  if (buffer == nullptr) return CUDA_SUCCESS;
  const auto& all = declared.parameters;
  if (!all.empty() && size > all.back().offset + all.back().size) {
    return explain(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES,
                   "The buffer goes on after the last parameter");
  }
  call.packed.assign(buffer, size);
  return CUDA_SUCCESS;
}

CUresult run_kernel(const Compiled& kernel, mock::launch launch, Handle context, CUstream stream) {
  launch.stream = stream;
  state().launches.push_back(launch);
  if (const Declaration* told =
          told_of(kernel, [](const Declaration& one) { return one.stand_in != nullptr; })) {
    call_afterwards(Step::Of::test, [stand_in = told->stand_in, launch, context] {
      struct Restore {
        ~Restore() { stand_in_context = outer; }
        Handle outer;
      } const restore{std::exchange(stand_in_context, context)};
      (*stand_in)(launch);
    });
  } else if (!state().skips_kernels) {
    complain(
        called_name() + (": running the kernel '" + launch.kernel) +
        "' is not modelled; give it a stand-in with cubind::mock::on_launch, or accept that it "
        "computes nothing with cubind::mock::skip_kernels or CUBIND_MOCK=skip_kernels");
    return CUDA_ERROR_NOT_SUPPORTED;
  }
  return CUDA_SUCCESS;
}

Checked call_work(KernelCall call) {
  const Function* function = find<Function>(call.function);
  CUBIND_REQUIRE(function != nullptr, INVALID_HANDLE);
  CUBIND_PASS_ON(check_launch(call.launch, *function));
  const auto run = [kernel = call.compiled, launch = call.launch, context = context_of(*function)](
                       CUstream stream) { return run_kernel(*kernel, launch, context, stream); };
  return Work{CU_GRAPH_NODE_TYPE_KERNEL, run, std::move(call), {context_of(*function)}};
}

Checked launch_work(const Function& function, mock::launch launch, void** arguments, void** extra,
                    int stream_priority = 0) {
  const Compiled& kernel = *function.compiled;
  const Declaration& declared = declaration_of(kernel);
  if (!declared.is_added && !kernel.has_parameters) {
    return unmodelled("launching '" + kernel.symbol + "', whose image the mock cannot read,",
                      "give its parameters with cubind::mock::add_kernel");
  }
  launch.kernel = declared.is_added ? kernel.symbol : kernel.name;
  KernelCall call{std::move(launch), function.handle, "",
                  stream_priority,   declared.uses,   function.compiled};
  CUBIND_PASS_ON(copy_arguments(call, declared, arguments, extra));
  return call_work(std::move(call));
}

// Each of the two events is recorded when the kernel ends, which the driver is free to do.
CUresult record_events_of(const mock::launch& launch) {
  for (const CUlaunchAttribute& attribute : launch.attributes) {
    if (!is_event_attribute(attribute.id)) continue;
    CUevent event = attribute.value.programmaticEvent.event;
    CUstream stream = launch.stream;
    void* const arguments[] = {&event, &stream};
    CUBIND_PASS_ON(table().at("cuEventRecord")->model(arguments));
  }
  return CUDA_SUCCESS;
}

CUresult submit(CUfunction handle, const mock::launch& launch, void** arguments, void** extra) {
  Context* context = nullptr;
  CUBIND_PASS_ON(check_stream(launch.stream, &context));
  for (const CUlaunchAttribute& attribute : launch.attributes) {
    if (!is_event_attribute(attribute.id)) continue;
    const Object* event = find(Kind::event, handle_of(attribute.value.programmaticEvent.event));
    CUBIND_REQUIRE(event != nullptr && event->parent == context->handle, INVALID_HANDLE);
    CUBIND_REQUIRE((event->flags & CU_EVENT_DISABLE_TIMING) != 0, INVALID_VALUE);
  }
  const Function* function = function_for(handle, *context);
  Checked made = CUDA_ERROR_INVALID_HANDLE;
  if (function != nullptr && context_of(*function) == context->handle) {
    made = launch_work(*function, launch, arguments, extra, stream_of(launch.stream).priority);
  }
  if (made.status != CUDA_SUCCESS) return invalidate(capture_of(launch.stream), made.status);
  CUBIND_PASS_ON(enqueue(launch.stream, std::move(made)));
  return record_events_of(launch);
}

CUBIND_MODEL(cuLaunchKernel, init, CUfunction function, unsigned grid_x, unsigned grid_y,
             unsigned grid_z, unsigned x, unsigned y, unsigned z, unsigned shared, CUstream stream,
             void** arguments, void** extra) {
  return submit(function, {"", {grid_x, grid_y, grid_z}, {x, y, z}, shared, stream, {}, {}},
                arguments, extra);
}

CUBIND_MODEL(cuLaunchCooperativeKernel, init, CUfunction function, unsigned grid_x, unsigned grid_y,
             unsigned grid_z, unsigned x, unsigned y, unsigned z, unsigned shared, CUstream stream,
             void** arguments) {
  CUlaunchAttribute cooperative{};
  cooperative.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
  cooperative.value.cooperative = 1;
  return submit(function,
                {"", {grid_x, grid_y, grid_z}, {x, y, z}, shared, stream, {cooperative}, {}},
                arguments, nullptr);
}

CUBIND_MODEL(cuLaunchKernelEx, init, const CUlaunchConfig* config, CUfunction function,
             void** arguments, void** extra) {
  CUBIND_REQUIRE(config != nullptr && (config->numAttrs == 0 || config->attrs != nullptr),
                 INVALID_VALUE);
  return submit(function,
                {"",
                 {config->gridDimX, config->gridDimY, config->gridDimZ},
                 {config->blockDimX, config->blockDimY, config->blockDimZ},
                 config->sharedMemBytes,
                 config->hStream,
                 {config->attrs, config->attrs + config->numAttrs},
                 {}},
                arguments, extra);
}

}  // namespace

Checked kernel_work(const CUDA_KERNEL_NODE_PARAMS* wanted) {
  CUBIND_REQUIRE(wanted != nullptr, INVALID_VALUE);
  if (find<Kernel>(wanted->func)) return unmodelled("a CUkernel as func", "give it as kern");
  const Function* function = find<Function>(wanted->func);
#if CUDA_VERSION >= 12000
  if (wanted->func == nullptr && find<Kernel>(wanted->kern)) {
    const Context* context = nullptr;
    CUBIND_PASS_ON(named_context(wanted->ctx, context));
    if (context->primary != 0) context = find<Context>(context->primary);
    function = &function_of(*find<Kernel>(wanted->kern), *context);
  }
#endif
  CUBIND_REQUIRE(function != nullptr, INVALID_VALUE);
  const mock::extent grid{wanted->gridDimX, wanted->gridDimY, wanted->gridDimZ};
  const mock::extent block{wanted->blockDimX, wanted->blockDimY, wanted->blockDimZ};
  return launch_work(*function, {"", grid, block, wanted->sharedMemBytes, nullptr, {}, {}},
                     wanted->kernelParams, wanted->extra);
}

Checked with_attributes(const Work& kernel, std::vector<CUlaunchAttribute> attributes) {
  KernelCall call = std::get<KernelCall>(kernel.parameters);
  call.launch.attributes = std::move(attributes);
  return call_work(std::move(call));
}

}  // namespace cubind_mock

void cubind::mock::skip_kernels(bool skip) {
  const cubind_mock::Lock lock;
  cubind_mock::state().skips_kernels = skip;
}
