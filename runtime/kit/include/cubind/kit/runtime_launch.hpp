// runtime::launch: a __global__ function, a configuration and arguments that the compiler checks.
#pragma once

#include <cubind/kit/detail/kernel_argument.hpp>
#include <cubind/kit/runtime_launch_config.hpp>
#include <cubind/runtime/owners.hpp>

namespace cubind {
inline namespace CUBIND_TOOLKIT_NAMESPACE {
namespace runtime {
namespace detail {

template <class Parameter, class Held>
decltype(auto) from_held(Held held) noexcept {
  if constexpr (std::is_pointer_v<Parameter> && std::is_same_v<Held, void*>) {
    return static_cast<Parameter>(held);
  } else if constexpr (std::is_same_v<Parameter, Held>) {
    return held;
  } else if constexpr (std::is_pointer_v<Parameter> && is_device_ptr<Held>) {
    return reinterpret_cast<Parameter>(held.native());
  } else if constexpr (is_typed_handle<Held>) {
    return held.native();
  } else {
    return held;
  }
}

/// What C++'s own conversions then take to the parameter. Untyped memory suits any pointer.
template <class Parameter, class Argument>
decltype(auto) towards(Argument& argument) noexcept {
  using plain = std::remove_cv_t<Argument>;
  if constexpr (std::is_base_of_v<typed_device_memory, plain>) {
    return argument.device_data();
  } else if constexpr (is_unique<plain>) {
    return from_held<Parameter>(argument.get());
  } else if constexpr (is_typed_handle<plain>) {
    return from_held<Parameter>(argument);
  } else {
    return (argument);
  }
}

inline namespace CUBIND_STREAM_MODE {

template <class... Parameters>
result<void> launch_values(const void* entry, const launch_config& config,
                           const Parameters&... values) {
  void* addresses[] = {detail::argument_address(values)..., nullptr};
  return launch_with(config, entry, addresses);
}

}  // namespace CUBIND_STREAM_MODE

// An implicit conversion, as in a call, but one that does not warn of `1` for an unsigned.
template <class Parameter, class Value>
Parameter convert(Value&& value) {
  static_assert(std::is_convertible_v<Value, Parameter>,
                "this argument does not convert to the kernel's parameter");
  return static_cast<Parameter>(std::forward<Value>(value));
}

}  // namespace detail

inline namespace CUBIND_STREAM_MODE {

/// Each argument is converted to its parameter's type, as in a call.
template <class... Parameters, class... Arguments>
result<void> try_launch(void (*entry)(Parameters...), const launch_config& config,
                        Arguments&&... arguments) {
  static_assert(sizeof...(Parameters) == sizeof...(Arguments),
                "the number of arguments is not that of the kernel's parameters");
  if constexpr (sizeof...(Parameters) == sizeof...(Arguments)) {
    return detail::launch_values(
        reinterpret_cast<const void*>(entry), config,
        detail::convert<Parameters>(detail::towards<Parameters>(arguments))...);
  } else {
    return {};
  }
}

template <class... Parameters, class... Arguments>
void launch(void (*entry)(Parameters...), const launch_config& config, Arguments&&... arguments) {
  runtime::try_launch(entry, config, arguments...).value();
}

}  // namespace CUBIND_STREAM_MODE

/// The block size that gives the kernel its highest occupancy, on the current device.
unsigned occupancy_block_size(global_function entry, std::size_t dynamic_shared_memory = 0);
result<unsigned> try_occupancy_block_size(global_function entry,
                                          std::size_t dynamic_shared_memory = 0);

/// Blocks of that size, enough for `threads` and at least one. The kernel must check its index.
launch_config occupancy_launch_config(global_function entry, std::size_t threads,
                                      std::size_t dynamic_shared_memory = 0);
result<launch_config> try_occupancy_launch_config(global_function entry, std::size_t threads,
                                                  std::size_t dynamic_shared_memory = 0);

}  // namespace runtime
}  // namespace CUBIND_TOOLKIT_NAMESPACE
}  // namespace cubind
