// The library behind the wrappers: it keeps a log, and writes wherever it may.
#pragma once

#include "exercise.hpp"

namespace exercise {

inline constexpr const char* lent_text = "text that the library owns";

/// What the stand-in wrote through one pointer.
struct Written {
  Mark before = 0;
  Mark mark = 0;
  std::string buffer = {};  ///< All of a block that the wrapper allocated; else empty.
};

struct Call {
  std::string c_name;
  std::vector<Mark> marks;
  std::vector<Written> written;  ///< In the order of the parameters, and then what it returned.
};

/// How the next calls go, and how the last ones went.
struct Library {
  std::string under_test;
  const Arguments* arguments = nullptr;
  std::vector<int> statuses;  ///< One for each call; the last serves for all later ones.
  int zeroed = -1;            ///< Which of a call's outputs is written as zero.
  std::vector<Call> log;
};
extern Library library;

}  // namespace exercise
