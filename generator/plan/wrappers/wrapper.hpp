// The plan of one checked wrapper. templates/roles.json holds the text that each role stands for.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace cubind::plan {

/// One parameter of the C function, or a value that the wrapper needs beside them.
struct Argument {
  std::string role;
  std::string name;
  std::string c_name;
  std::string c_type;

  // The value that it is, or points to.
  std::string conversion = "plain";  ///< Or "handle", "enum", "boolean", "text".
  std::string type;                  ///< In C++.
  std::string element;               ///< In C.

  /// For an array, how many elements; for a count, where it comes from. An expression.
  std::string length;
  bool checks_length = false;
  bool needs_cast = false;  ///< The C++ pointer is not of the C type.
  bool by_address = false;  ///< A count that the C function takes by pointer.
  bool is_passed = true;

  bool has_default = false;
  std::string default_value;  ///< A C expression; empty for the type's own zero.
  bool goes_last = false;     ///< Optional, so it follows the parameters that are not.

  std::string member;                    ///< Its name in a result struct.
  std::string owner;                     ///< The type that owns this result.
  std::vector<std::string> owner_state;  ///< What that owner keeps for releasing.
  std::vector<std::string> releases;     ///< For role `released`: the owners that it takes.
};

/// The call that asks how much there is, before the call that fetches it.
struct Probe {
  std::string function;
  std::vector<std::size_t> arguments;  ///< Indices into the wrapper's.
  std::size_t count = 0;               ///< The index of the one that it fills in.
};

struct Wrapper {
  std::string name;
  std::string c_name;
  std::string function;  ///< The raw function.
  std::string guard;
  std::string since;
  std::string until;  ///< Empty if the newest release has it.
  bool deprecated = false;
  bool per_mode = false;  ///< Depends on the default stream mode.

  std::vector<Argument> arguments;      ///< In the C order; those that are not passed come last.
  std::vector<std::size_t> parameters;  ///< Indices of those that the caller gives, in C++ order.
  std::vector<std::size_t> results;     ///< Indices of those that are returned.
  std::optional<Probe> probe;

  bool returns_status = true;  ///< If not, the last argument stands for what it does return.
  std::string not_ready;       ///< The status that means `false` and is no failure.
  std::string result_struct;   ///< Where there are several results.
  bool declares_result_struct = false;

  std::string released_by;  ///< The C function that releases an owned result.
  bool borrows = false;     ///< It returns a handle or a view that it does not own.
};

}  // namespace cubind::plan
