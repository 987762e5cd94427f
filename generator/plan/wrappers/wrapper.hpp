// The plan of one checked wrapper. templates/roles.json holds the text that each role stands for.
#pragma once

#include "plan/wrappers/slot.hpp"

namespace cubind::plan {

/// The call that asks how much there is, before the call that fetches it.
struct Probe {
  std::string function;
  std::vector<std::size_t> arguments;  ///< Indices of slots.
  std::size_t count = 0;               ///< The slot that it fills in.
  bool returns_status = true;
  std::string too_small;  ///< The status by which either call asks for more room.
};

/// The moments at which a role may add a statement to the body.
enum class Phase { count, local, resize, finish };

struct Step {
  enum Kind {
    statements,    ///< Those of every slot, for `phase`.
    check_values,  ///< Refuses each argument whose role says that C cannot take it.
    check_length,  ///< Refuses the array in `slot` if its length is wrong.
    require,       ///< Fails if the library lacks a function that has no status to say so.
    call,          ///< Keeps nothing.
    call_for_value,
    call_for_status,
    call_again,       ///< For a status, after a call that gave one.
    answer_false,     ///< If the status is `status`.
    check_status,     ///< Fails, unless it is success or `status`.
    return_if_empty,  ///< If the count in `slot` is zero.
    repeat,           ///< Its `steps`, until they return.
    retry,            ///< If the status is `status`: makes the count in `slot` larger, and repeats.
    return_results
  };
  Kind kind;
  bool is_probe = false;  ///< It is about the probe's function, and not the wrapper's.
  Phase phase = {};
  std::optional<std::size_t> slot;
  std::string status;
  std::vector<Step> steps;
};

struct Result {
  std::size_t slot;
  std::string member;  ///< Its name in a result struct.
};

struct Wrapper {
  std::string name;
  std::string c_name;
  std::string function;  ///< The raw function.
  std::string guard;
  ir::Range range;
  bool deprecated = false;
  bool per_mode = false;  ///< Depends on the default stream mode.

  std::vector<Slot> slots;              ///< In the C order; those that are not passed come last.
  std::vector<std::size_t> parameters;  ///< The slots that the caller gives, in C++ order.
  std::vector<Result> results;
  std::optional<Probe> probe;
  std::vector<Step> body;

  bool returns_status = true;
  std::string not_ready;      ///< The status that means `false` and is no failure.
  std::string result_struct;  ///< Where there are several results.
  bool declares_result_struct = false;

  std::string released_by;  ///< The C function that releases an owned result.
  bool borrows = false;     ///< It returns a handle or a view that it does not own.

  bool returns_value() const { return !slots.empty() && slots.back().is<roles::Returned>(); }
};

}  // namespace cubind::plan
