// The folder specs/ir: one history for each major and library, as ctk<major>/<library>.json.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "history/history.hpp"

namespace cubind::history {

class Store {
 public:
  explicit Store(std::filesystem::path folder) : folder_(std::move(folder)) {}

  std::vector<int> majors() const;  ///< Ascending.
  /// Reads the file on each call; nothing if the major lacks the library.
  std::optional<History> load(int major, const std::string& library) const;

  static std::string tree_name(int major) { return "ctk" + std::to_string(major); }
  static std::string file_name(int major, const std::string& library) {
    return tree_name(major) + "/" + library + ".json";
  }

 private:
  std::filesystem::path folder_;
};

}  // namespace cubind::history
