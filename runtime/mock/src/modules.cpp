// The model of modules and libraries. It reads no image: each holds what the test has added.
#include "code.hpp"
#include "memory.hpp"

#include <cstdio>

namespace cubind_mock {
namespace {

CUresult not_added(const char* name, const char* how) {
  complain(
      std::string(state().running->exported.name) + ": '" + name +
      "' is not found, since the mock reads no image; if it should be, call cubind::mock::" + how);
  return CUDA_ERROR_NOT_FOUND;
}

CUresult check_file(const char* path) {
  CUBIND_REQUIRE(path != nullptr, INVALID_VALUE);
  std::FILE* file = std::fopen(path, "rb");
  CUBIND_REQUIRE(file != nullptr, FILE_NOT_FOUND);
  std::fclose(file);
  return CUDA_SUCCESS;
}

// A log must come back as an empty string, not as whatever its buffer held.
CUresult take_jit_options(unsigned count, const CUjit_option* options, void** values) {
  CUBIND_REQUIRE(count == 0 || (options != nullptr && values != nullptr), INVALID_VALUE);
  for (unsigned i = 0; i < count; ++i) {
    switch (options[i]) {
      case CU_JIT_INFO_LOG_BUFFER:
      case CU_JIT_ERROR_LOG_BUFFER:
        for (unsigned size = 0; size < count; ++size) {
          if (options[size] != options[i] + 1 || values[size] == nullptr) continue;
          give_if_wanted(static_cast<char*>(values[i]), '\0');
          values[size] = nullptr;
        }
        break;
      case CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES:
      case CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES:
      case CU_JIT_OPTIMIZATION_LEVEL:
      case CU_JIT_LOG_VERBOSE:
      case CU_JIT_GENERATE_LINE_INFO:
        break;
      default:
        return unmodelled("JIT option", options[i]);
    }
  }
  return CUDA_SUCCESS;
}

CUresult global_in(Module& module, const char* name, CUdeviceptr* address, std::size_t* size) {
  CUBIND_REQUIRE(name != nullptr && (address != nullptr || size != nullptr), INVALID_VALUE);
  if (state().globals.count(name) == 0) return not_added(name, "add_global");
  Handle& place = module.globals[name];
  if (place == 0) {
    const Memory* memory =
        allocate(Origin::global, nullptr, state().globals[name], module.device, module.handle);
    CUBIND_REQUIRE(memory != nullptr, OUT_OF_MEMORY);
    std::memset(memory->bytes, 0, memory->size);
    place = memory->handle;
  }
  give_if_wanted(address, place);
  return give_if_wanted(size, find<Memory>(place)->size);
}

Module& module_of(Handle library, const Context& context) {
  for (Object* module : all(Kind::module)) {
    auto& known = static_cast<Module&>(*module);
    if (known.library == library && known.parent == context.handle) return known;
  }
  auto& module = create<Module>(nullptr, context.handle);
  module.library = library;
  return module;
}

CUBIND_MODEL(cuModuleLoadDataEx, context, CUmodule* out, const void* image, unsigned count,
             CUjit_option* options, void** values) {
  CUBIND_REQUIRE(out != nullptr && image != nullptr, INVALID_VALUE);
  CUBIND_PASS_ON(take_jit_options(count, options, values));
  return give(out, create<Module>("module", current_context().handle).handle);
}

CUBIND_MODEL(cuModuleLoadData, context, CUmodule* out, const void* image) {
  return model_cuModuleLoadDataEx(out, image, 0, nullptr, nullptr);
}

CUBIND_MODEL(cuModuleLoad, context, CUmodule* out, const char* path) {
  CUBIND_PASS_ON(check_file(path));
  return model_cuModuleLoadData(out, path);
}

CUBIND_MODEL(cuModuleUnload, init, CUmodule handle) {
  const Module* module = find<Module>(handle);
  if (module == nullptr)
    return not_alive(Kind::module, handle_of(handle), CUDA_ERROR_INVALID_HANDLE);
  CUBIND_REQUIRE(module->library == 0, NOT_PERMITTED);
  destroy(Kind::module, module->handle);
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuModuleGetFunction, init, CUfunction* out, CUmodule module, const char* name) {
  CUBIND_REQUIRE(out != nullptr && name != nullptr, INVALID_VALUE);
  CUBIND_REQUIRE(find<Module>(module), INVALID_HANDLE);
  const Function* function = function_in(*find<Module>(module), name);
  return function != nullptr ? give(out, function->handle) : not_added(name, "add_kernel");
}

CUBIND_MODEL(cuModuleGetGlobal, init, CUdeviceptr* address, std::size_t* size, CUmodule module,
             const char* name) {
  CUBIND_REQUIRE(find<Module>(module), INVALID_HANDLE);
  return global_in(*find<Module>(module), name, address, size);
}

Handle kernel_in(Handle library, const char* name) {
  for (const Object* kernel : all(Kind::kernel)) {
    if (kernel->parent == library && static_cast<const Kernel*>(kernel)->name == name)
      return kernel->handle;
  }
  auto& kernel = create<Kernel>(nullptr, library);
  kernel.name = name;
  return kernel.handle;
}

#if CUDA_VERSION >= 12000
struct Library : Object {
  static constexpr Kind kind = Kind::library;
};

CUBIND_MODEL(cuLibraryLoadData, init, CUlibrary* out, const void* image, CUjit_option* jit_options,
             void** jit_values, unsigned jit_count, CUlibraryOption* options, void**,
             unsigned count) {
  CUBIND_REQUIRE(out != nullptr && image != nullptr && (count == 0 || options), INVALID_VALUE);
  CUBIND_PASS_ON(take_jit_options(jit_count, jit_options, jit_values));
  for (unsigned i = 0; i < count; ++i) {
    if (options[i] != CU_LIBRARY_BINARY_IS_PRESERVED) return unmodelled("option", options[i]);
  }
  return give(out, create<Library>("library").handle);
}

CUBIND_MODEL(cuLibraryLoadFromFile, init, CUlibrary* out, const char* path,
             CUjit_option* jit_options, void** jit_values, unsigned jit_count,
             CUlibraryOption* options, void** values, unsigned count) {
  CUBIND_PASS_ON(check_file(path));
  return model_cuLibraryLoadData(out, path, jit_options, jit_values, jit_count, options, values,
                                 count);
}

CUBIND_MODEL(cuLibraryUnload, init, CUlibrary handle) {
  const Handle library = handle_of(handle);
  if (!find<Library>(library)) return not_alive(Kind::library, library, CUDA_ERROR_INVALID_HANDLE);
  for (const Object* module : all(Kind::module)) {
    if (static_cast<const Module*>(module)->library == library)
      destroy(Kind::module, module->handle);
  }
  destroy(Kind::library, library);
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuLibraryGetKernel, init, CUkernel* out, CUlibrary library, const char* name) {
  CUBIND_REQUIRE(out != nullptr && name != nullptr, INVALID_VALUE);
  CUBIND_REQUIRE(find<Library>(library), INVALID_HANDLE);
  if (state().kernels.count(name) == 0) return not_added(name, "add_kernel");
  return give(out, kernel_in(handle_of(library), name));
}

CUBIND_MODEL(cuLibraryGetModule, context, CUmodule* out, CUlibrary library) {
  CUBIND_REQUIRE(find<Library>(library), INVALID_HANDLE);
  return give(out, module_of(handle_of(library), current_context()).handle);
}

CUBIND_MODEL(cuLibraryGetGlobal, context, CUdeviceptr* address, std::size_t* size,
             CUlibrary library, const char* name) {
  CUBIND_REQUIRE(find<Library>(library), INVALID_HANDLE);
  return global_in(module_of(handle_of(library), current_context()), name, address, size);
}

CUBIND_MODEL(cuKernelGetFunction, context, CUfunction* out, CUkernel kernel) {
  CUBIND_REQUIRE(find<Kernel>(kernel), INVALID_HANDLE);
  return give(out, function_of(*find<Kernel>(kernel), current_context()).handle);
}
#endif

}  // namespace

Function* function_in(const Module& module, const char* name) {
  if (state().kernels.count(name) == 0) return nullptr;
  for (Object* function : all(Kind::function)) {
    auto* known = static_cast<Function*>(function);
    if (known->parent == module.handle && known->name == name) return known;
  }
  auto& function = create<Function>(nullptr, module.handle);
  function.name = name;
  function.device = module.device;
  if (module.library != 0) function.kernel = kernel_in(module.library, name);
  return &function;
}

Function& function_of(const Kernel& kernel, const Context& context) {
  return *function_in(module_of(kernel.parent, context), kernel.name.c_str());
}

}  // namespace cubind_mock

void cubind::mock::add_global(const std::string& name, std::size_t bytes) {
  if (bytes == 0) detail::misuse("the global '" + name + "' needs at least one byte");
  const cubind_mock::Lock lock;
  cubind_mock::state().globals[name] = bytes;
}
