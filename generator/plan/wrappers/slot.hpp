// A parameter of a function or a member of a struct, with its role.
#pragma once

#include "plan/wrappers/role.hpp"

namespace cubind::plan {

struct Slot : Shape {
  Role role;

  template <class R>
  bool is() const {
    return std::holds_alternative<R>(role);
  }
  std::string_view key() const {
    return std::visit([](const auto& one) { return one.key(); }, role);
  }
  Flow flow() const {
    return std::visit([](const auto& one) { return one.flow(); }, role);
  }
};

/// The parameters without roles, each with a C++ name of its own.
std::vector<Slot> slots_of(const Draft& draft, const ir::Function& function);

/// Sets `element`, `type` and `conversion` for a value of the C type `element`.
void hold(const Draft& draft, Shape& slot, const ir::Type& element);

}  // namespace cubind::plan
