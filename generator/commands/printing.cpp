#include "commands/printing.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "support/error.hpp"

namespace cubind::commands {

void print_report(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return;
  throw InputError(fmt::format("the standard output cannot be written: {}; send it elsewhere",
                               std::strerror(errno)));
}

void print_notices(const std::vector<std::string>& notices) {
  for (const auto& notice : notices) fmt::print(stderr, "notice: {}\n", notice);
}

}  // namespace cubind::commands
