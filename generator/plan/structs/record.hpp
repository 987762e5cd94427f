// The plan of a library's structs, unions and typedefs: each form once, with its guard.
#pragma once

#include "ir/ir.hpp"
#include "plan/wrappers/slot.hpp"

namespace cubind::plan {

struct Member {
  Slot slot;
  ir::Field layout;             ///< Without its `fields`.
  std::vector<Member> members;  ///< Of a struct or union that is defined in place.
  bool is_union = false;        ///< That is a union.
};

struct Record {
  ir::Record layout;  ///< Without its `fields`.
  std::string guard;
  ir::Range range;
  std::vector<Member> members;
};

struct Typedef {
  ir::Typedef declaration;
  std::string guard;
  ir::Range range;
};

}  // namespace cubind::plan
