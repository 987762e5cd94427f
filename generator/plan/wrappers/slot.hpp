// A function's parameters before they have roles, and the C++ type of a C value.
#pragma once

#include "plan/context.hpp"

namespace cubind::plan {

/// The parameters with role `c`, each with a C++ name of its own.
std::vector<Argument> c_arguments(const Context& context, const ir::Function& function);

/// Sets `element`, `type` and `conversion` for a value of the C type `element`.
void set_value(const Context& context, Argument& argument, const std::string& element);

}  // namespace cubind::plan
