// A list of the names that a project uses, as people type it or as `nm` prints it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace cubind::history {

struct ListedName {
  std::string name;
  int line = 0;
  /// Printed by `nm`, which lists every library's symbols: not an error unless `looks_like` holds.
  bool from_nm = false;
  bool operator==(const ListedName&) const = default;
};

/// Each name once, at its first line, in the order of the file; possibly none. Throws InputError
/// with every line that is neither names nor output of `nm`.
std::vector<ListedName> read_function_list(const std::filesystem::path& path);

/// The same for text in memory; `file` is for messages.
std::vector<ListedName> parse_function_list(std::string_view text, const std::string& file);

/// Whether `name` is spelt like a function of the library with this prefix: "cu" takes `cuFoo`, and
/// leaves `curl_easy_init`, `cublasCreate` and `cudaFoo`.
bool looks_like(std::string_view name, std::string_view prefix);

}  // namespace cubind::history
