// The arithmetic and the messages that the driver's and the runtime's launches share.
#pragma once

#include <cstddef>
#include <cubind/span.hpp>
#include <string>
#include <vector>

namespace cubind::detail {

/// Empty if the sizes agree. A kernel records no names for its parameters, so they go by index.
inline std::string argument_mismatch(const std::vector<std::size_t>& parameters,
                                     span<const std::size_t> arguments, const std::string& kernel) {
  std::size_t at = 0;
  while (at < parameters.size() && at < arguments.size() && parameters[at] == arguments[at]) ++at;
  if (at == parameters.size() && at == arguments.size()) return {};

  const std::string index = std::to_string(at);
  std::string why;
  if (at == parameters.size()) {
    why = "argument " + index + " has no parameter in " + kernel;
  } else {
    why = "parameter " + index + " of " + kernel + " has " + std::to_string(parameters[at]) +
          " bytes, and its argument ";
    why += at == arguments.size() ? "is missing" : "has " + std::to_string(arguments[at]);
  }
  return why + " (counting from 0; it takes " + std::to_string(parameters.size()) +
         " and was given " + std::to_string(arguments.size()) + ")";
}

/// Blocks enough for the threads, and at least one, as CUDA demands. Zero if no grid is that long.
inline unsigned blocks_for(std::size_t threads, unsigned block) noexcept {
  const std::size_t blocks = threads == 0 ? 1 : (threads - 1) / block + 1;
  return blocks <= 0x7fffffff ? static_cast<unsigned>(blocks) : 0;
}

}  // namespace cubind::detail
