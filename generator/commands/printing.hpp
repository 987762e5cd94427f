// What the commands print.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cubind::commands {

/// Prints to stdout and flushes it. Throws InputError if this, or anything before it, was lost.
void print_report(std::string_view text);

/// Prints each to stderr.
void print_notices(const std::vector<std::string>& notices);

}  // namespace cubind::commands
