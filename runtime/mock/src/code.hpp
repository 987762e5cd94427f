// The objects behind loaded code.
#pragma once

#include "state.hpp"

namespace cubind_mock {

struct Module : Object {
  static constexpr Kind kind = Kind::module;
  Handle library = 0;                     ///< If it is a library's module in one context.
  std::map<std::string, Handle> globals;  ///< Their addresses.
};

struct Function : Object {
  static constexpr Kind kind = Kind::function;
  std::string name;
  Handle kernel = 0;  ///< Whose attributes it has, where it has none of its own.
};

struct Kernel : Object {
  static constexpr Kind kind = Kind::kernel;
  std::string name;
  std::map<int, Attributes> by_device;
};

/// The function of this name in a module, made on first use. Null if the test did not add it.
Function* function_in(const Module& module, const char* name);
/// A kernel's function in one context.
Function& function_of(const Kernel& kernel, const Context& context);
std::int64_t function_attribute(const Function& function, CUfunction_attribute attribute);

}  // namespace cubind_mock
