// Templates, read from folders and expanded.
#pragma once

#include <atomic>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "render/spelling.hpp"
#include "render/template.hpp"

namespace cubind::render {

class Engine {
 public:
  /// A file of a later folder replaces the one with the same relative path in an earlier folder.
  explicit Engine(const std::vector<std::filesystem::path>& folders);

  /// Whether no file of the first folder is replaced.
  bool is_stock() const { return is_stock_; }

  /// The templates under a subfolder, as paths below it without the `.inja`.
  std::vector<std::string> outputs(const std::string& subfolder) const;

  /// Every folder's roles.json, in order.
  const Spelling& spelling() const { return spelling_; }

  /// Expands `<name>.inja`. Safe to call from several threads.
  std::string expand(const std::string& name, const Data& data) const;

 private:
  /// Null if there is no `<name>.inja`.
  const Template* find(const std::string& name) const;

  std::map<std::string, std::filesystem::path> files_;
  bool is_stock_ = true;
  Spelling spelling_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, Template> parsed_;
  mutable std::atomic<std::size_t> total_size_{0};
};

}  // namespace cubind::render
