// Asks the compiler about our own output, where a user's names are in it.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cubind::parse {

struct CompileError {
  std::string file;
  unsigned line = 0;
  std::string message;
  bool is_ours = false;  ///< It stands in one of the given files, or refers to one.
};

/// The first error in `sources`, as one unit. `files` holds them and all that they include from
/// its folder `include`; other headers are in `folders`.
std::optional<CompileError> first_error(const std::map<std::string, std::string>& files,
                                        const std::vector<std::string>& sources,
                                        const std::vector<std::filesystem::path>& folders);

/// Whether the C library's common headers declare this name, or define it as a macro.
bool is_c_library_name(const std::string& name);

}  // namespace cubind::parse
