// The folder specs/ir: one history for each major and library, as ctk<major>/<library>.json.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "history/history.hpp"

namespace cubind::history {

inline std::string tree_name(int major) { return "ctk" + std::to_string(major); }
inline std::string file_name(int major, const std::string& library) {
  return tree_name(major) + "/" + library + ".json";
}

/// Those that a folder has a tree for, ascending.
std::vector<int> stored_majors(const std::filesystem::path& folder);

History load(const std::filesystem::path& file, int major, const std::string& library);

}  // namespace cubind::history
