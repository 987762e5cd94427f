// The one exception of the generator: bad input or usage, which ends the run with exit code 2.
#pragma once

#include <stdexcept>

namespace cubind {

/// The message reads "file:line: cause; what to do".
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace cubind
