// The three stages by which a name goes: a warning, a louder notice, and an error.
#pragma once

#define CUBIND_STAGE_DEPRECATED(message) [[deprecated(message)]]

// A second diagnostic, which -Wno-deprecated-declarations leaves on. GCC gives it only when it
// generates code for a call, so the function must be defined out of line.
#if defined(__clang__) && !defined(__NVCC__)
#define CUBIND_STAGE_NOTICE(message)                                                    \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wgcc-compat\"") \
      [[deprecated(message)]] __attribute__((diagnose_if(true, message, "warning")))    \
      _Pragma("clang diagnostic pop")
#elif defined(__GNUC__)
#define CUBIND_STAGE_NOTICE(message) [[deprecated(message)]] __attribute__((warning(message)))
#else
#define CUBIND_STAGE_NOTICE(message) [[deprecated(message)]]
#endif

namespace cubind::detail {

template <class T>
inline constexpr bool is_still_there = false;

/// Takes any argument, a braced list too, so that a call reaches the assertion below.
struct any_argument {
  any_argument() = default;
  template <class... Values>
  any_argument(const Values&... /*values*/) {}
};

}  // namespace cubind::detail

// Declares `name`, any call of which is an error with this message.
#define CUBIND_STAGE_REMOVED(name, message)                                               \
  inline constexpr struct name##_is_removed {                                             \
    using any = ::cubind::detail::any_argument;                                           \
    template <class Dependent = void>                                                     \
    auto operator()(any = {}, any = {}, any = {}, any = {}, any = {}, any = {}, any = {}, \
                    any = {}, ...) const {                                                \
      static_assert(::cubind::detail::is_still_there<Dependent>, message);                \
    }                                                                                     \
    template <class Dependent = void>                                                     \
    auto available() const {                                                              \
      static_assert(::cubind::detail::is_still_there<Dependent>, message);                \
    }                                                                                     \
  } name {                                                                                \
  }
