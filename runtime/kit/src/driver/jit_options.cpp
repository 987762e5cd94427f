// Loading a module with typed JIT options.
#include <cubind/driver/api/module.hpp>
#include <cubind/kit/jit_options.hpp>

namespace cubind {
inline namespace CUBIND_TOOLKIT_NAMESPACE {
namespace driver {

jit_options::jit_options() noexcept
    : basic_jit_options(jit_option::wall_time, jit_option::info_log_buffer,
                        jit_option::info_log_buffer_size_bytes, jit_option::error_log_buffer,
                        jit_option::error_log_buffer_size_bytes) {}

result<unique_module> try_module_load_data_ex(const void* image, jit_options& options) {
  return options.with_log(try_module_load_data_ex(image, options.ids(), options.values()));
}

result<unique_module> try_module_load_data_ex(const void* image, jit_options&& options) {
  return try_module_load_data_ex(image, options);
}

unique_module module_load_data_ex(const void* image, jit_options& options) {
  return try_module_load_data_ex(image, options).value();
}

unique_module module_load_data_ex(const void* image, jit_options&& options) {
  return module_load_data_ex(image, options);
}

}  // namespace driver
}  // namespace CUBIND_TOOLKIT_NAMESPACE
}  // namespace cubind
