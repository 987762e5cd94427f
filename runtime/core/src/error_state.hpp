// What an error holds.
#pragma once

#include <atomic>
#include <cubind/error.hpp>
#include <string>

namespace cubind::detail {

// It owns all its text: an error may outlive the shared library that made it.
struct error_state {
  int code;
  std::string library;
  std::string function;
  std::string message;
  std::string log;
  std::atomic<int> count{1};
};

}  // namespace cubind::detail
