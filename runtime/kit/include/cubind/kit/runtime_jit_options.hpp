// runtime::jit_options: typed options for loading a library, with their logs.
#pragma once

#include <cubind/kit/detail/basic_jit_options.hpp>
#include <cubind/runtime/properties.hpp>

#if CUDART_VERSION >= 12080
namespace cubind {
inline namespace CUBIND_TOOLKIT_NAMESPACE {
namespace runtime {

/// Has a chainable method for every option.
class jit_options
    : public detail::basic_jit_options<jit_options, detail::jit_options_methods<jit_options>,
                                       jit_option> {
 public:
  CUBIND_ABI_OF_STRING jit_options() noexcept
      : basic_jit_options(jit_option::wall_time, jit_option::info_log_buffer,
                          jit_option::info_log_buffer_size_bytes, jit_option::error_log_buffer,
                          jit_option::error_log_buffer_size_bytes) {}
  CUBIND_TAGGED_MEMBERS(CUBIND_ABI_OF_STRING, jit_options);
};

}  // namespace runtime
}  // namespace CUBIND_TOOLKIT_NAMESPACE
}  // namespace cubind
#endif
