// The model of functions and kernels: their attributes, names and parameters.
#include "code.hpp"

namespace cubind_mock {
namespace {

Attributes compiled_attributes() {
  Attributes values{{CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1024},
                    {CU_FUNC_ATTRIBUTE_NUM_REGS, 32},
                    {CU_FUNC_ATTRIBUTE_PTX_VERSION, 90},
                    {CU_FUNC_ATTRIBUTE_BINARY_VERSION, 90},
                    {CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 49152},
                    {CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, -1}};
  for (int id = 0; id <= CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE; ++id) values[id];
  return values;
}

Declaration& declaration_of(const std::string& name) {
  const auto found = state().kernels.find(name);
  if (found == state().kernels.end()) {
    mock::detail::misuse("there is no kernel '" + name + "'; call add_kernel first");
  }
  return found->second;
}

CUresult check_function_attribute(const std::string& name, CUfunction_attribute attribute) {
  if (declaration_of(name).attributes.count(attribute) != 0) return CUDA_SUCCESS;
  CUBIND_REQUIRE(attribute < CU_FUNC_ATTRIBUTE_MAX, INVALID_VALUE);
  return unmodelled("attribute " + std::to_string(attribute),
                    "give it a value with cubind::mock::set_kernel_attribute");
}

CUresult set_function_attribute(Attributes& values, const std::string& name, int device,
                                CUfunction_attribute attribute, int value) {
  CUBIND_PASS_ON(check_function_attribute(name, attribute));
  const Attributes& compiled = declaration_of(name).attributes;
  switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
      CUBIND_REQUIRE(
          value >= 0 &&
              value + compiled.at(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) <=
                  device_attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
          INVALID_VALUE);
      break;
    case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
      CUBIND_REQUIRE(value >= -1 && value <= 100, INVALID_VALUE);
      break;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH:
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT:
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH:
      CUBIND_REQUIRE(value >= 0 && compiled.at(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH) == 0,
                     INVALID_VALUE);
      break;
    case CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED:
      value = value != 0 ? 1 : 0;
      break;
    case CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE:
      CUBIND_REQUIRE(value >= 0 && value <= CU_CLUSTER_SCHEDULING_POLICY_LOAD_BALANCING,
                     INVALID_VALUE);
      break;
    default:
      CUBIND_REQUIRE(attribute > CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE,
                     INVALID_VALUE);
      return unmodelled("setting attribute", attribute);
  }
  return give(&values[attribute], value);
}

std::int64_t kernel_attribute(Kernel* kernel, const std::string& name, int device,
                              CUfunction_attribute attribute) {
  const bool is_set = kernel != nullptr && kernel->by_device[device].count(attribute) != 0;
  return (is_set ? kernel->by_device[device] : declaration_of(name).attributes).at(attribute);
}

CUBIND_MODEL(cuFuncGetAttribute, init, int* value, CUfunction_attribute attribute,
             CUfunction handle) {
  const Function* function = find<Function>(handle);
  CUBIND_REQUIRE(function != nullptr, INVALID_HANDLE);
  CUBIND_PASS_ON(check_function_attribute(function->name, attribute));
  return give(value, function_attribute(*function, attribute));
}

CUBIND_MODEL(cuFuncSetAttribute, init, CUfunction handle, CUfunction_attribute attribute,
             int value) {
  Function* function = find<Function>(handle);
  CUBIND_REQUIRE(function != nullptr, INVALID_HANDLE);
  return set_function_attribute(function->attributes, function->name, function->device, attribute,
                                value);
}

CUBIND_MODEL(cuFuncSetCacheConfig, init, CUfunction function, CUfunc_cache) {
  return find<Function>(function) != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

CUBIND_MODEL(cuFuncGetModule, init, CUmodule* out, CUfunction function) {
  CUBIND_REQUIRE(find<Function>(function), INVALID_HANDLE);
  return give(out, find<Function>(function)->parent);
}

#if CUDA_VERSION >= 12000
CUBIND_MODEL(cuKernelGetAttribute, init, int* value, CUfunction_attribute attribute,
             CUkernel handle, CUdevice device) {
  Kernel* kernel = find<Kernel>(handle);
  CUBIND_REQUIRE(kernel != nullptr, INVALID_HANDLE);
  CUBIND_REQUIRE(find_device(device), INVALID_DEVICE);
  CUBIND_PASS_ON(check_function_attribute(kernel->name, attribute));
  return give(value, kernel_attribute(kernel, kernel->name, device, attribute));
}

CUBIND_MODEL(cuKernelSetAttribute, init, CUfunction_attribute attribute, int value, CUkernel handle,
             CUdevice device) {
  Kernel* kernel = find<Kernel>(handle);
  CUBIND_REQUIRE(kernel != nullptr, INVALID_HANDLE);
  CUBIND_REQUIRE(find_device(device), INVALID_DEVICE);
  return set_function_attribute(kernel->by_device[device], kernel->name, device, attribute, value);
}
#endif

#if CUDA_VERSION >= 12030
template <class Code>
CUresult give_name(const char** out, const Code* code) {
  CUBIND_REQUIRE(code != nullptr, INVALID_VALUE);
  return give(out, code->name.c_str());
}

CUBIND_MODEL(cuFuncGetName, init, const char** out, CUfunction function) {
  return give_name(out, find<Function>(function));
}

CUBIND_MODEL(cuKernelGetName, init, const char** out, CUkernel kernel) {
  return give_name(out, find<Kernel>(kernel));
}
#endif

#if CUDA_VERSION >= 12040
template <class Code>
CUresult give_parameter(const Code* code, std::size_t index, std::size_t* offset,
                        std::size_t* size) {
  CUBIND_REQUIRE(code != nullptr, INVALID_VALUE);
  const auto& parameters = declaration_of(code->name).parameters;
  CUBIND_REQUIRE(index < parameters.size(), INVALID_VALUE);
  CUBIND_PASS_ON(give(offset, parameters[index].offset));
  return give_if_wanted(size, parameters[index].size);
}

CUBIND_MODEL(cuFuncGetParamInfo, init, CUfunction function, std::size_t index, std::size_t* offset,
             std::size_t* size) {
  return give_parameter(find<Function>(function), index, offset, size);
}

CUBIND_MODEL(cuKernelGetParamInfo, init, CUkernel kernel, std::size_t index, std::size_t* offset,
             std::size_t* size) {
  return give_parameter(find<Kernel>(kernel), index, offset, size);
}
#endif

#if CUDA_VERSION >= 13020
template <class Code>
CUresult give_parameter_count(const Code* code, std::size_t* count) {
  CUBIND_REQUIRE(code != nullptr, INVALID_VALUE);
  return give(count, declaration_of(code->name).parameters.size());
}

CUBIND_MODEL(cuFuncGetParamCount, init, CUfunction function, std::size_t* count) {
  return give_parameter_count(find<Function>(function), count);
}

CUBIND_MODEL(cuKernelGetParamCount, init, CUkernel kernel, std::size_t* count) {
  return give_parameter_count(find<Kernel>(kernel), count);
}
#endif

}  // namespace

std::int64_t function_attribute(const Function& function, CUfunction_attribute attribute) {
  if (function.attributes.count(attribute) != 0) return function.attributes.at(attribute);
  return kernel_attribute(find<Kernel>(function.kernel), function.name, function.device, attribute);
}

}  // namespace cubind_mock

void cubind::mock::add_kernel(const std::string& name, const std::vector<parameter>& parameters) {
  const cubind_mock::Lock lock;
  cubind_mock::Declaration& declared = cubind_mock::state().kernels[name];
  declared.parameters = parameters;
  declared.attributes = cubind_mock::compiled_attributes();
}

void cubind::mock::set_kernel_attribute(const std::string& name, CUfunction_attribute attribute,
                                        int value) {
  const cubind_mock::Lock lock;
  cubind_mock::declaration_of(name).attributes[attribute] = value;
}

void cubind::mock::on_launch(const std::string& name, std::function<void(const launch&)> stand_in) {
  auto other = stand_in ? std::make_shared<decltype(stand_in)>(std::move(stand_in)) : nullptr;
  const cubind_mock::Lock lock;
  cubind_mock::declaration_of(name).stand_in.swap(other);
}
