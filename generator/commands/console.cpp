#include "commands/console.hpp"

#include <cerrno>
#include <cstring>

#include "support/error.hpp"

namespace cubind::commands {

void Console::report(std::string_view text) const {
  std::fwrite(text.data(), 1, text.size(), out);
  if (std::fflush(out) == 0 && std::ferror(out) == 0) return;
  throw InputError(fmt::format("the standard output cannot be written: {}; send it elsewhere",
                               std::strerror(errno)));
}

void Console::notices(const Words& texts) const {
  for (const auto& text : texts) fmt::print(err, "notice: {}\n", text);
}

bool Console::differences(const std::vector<Output>& outputs) const {
  const auto differing = cubind::differences(outputs);
  for (const auto& path : differing) fmt::print(out, "differs: {}\n", path.string());
  return !differing.empty();
}

}  // namespace cubind::commands
