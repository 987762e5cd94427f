// Templates, read from folders and expanded. engine.cpp is the only file that includes inja.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace cubind::render {

class Engine {
 public:
  /// A file of a later folder replaces the one with the same relative path in an earlier folder.
  explicit Engine(const std::vector<std::filesystem::path>& folders);
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  /// The templates under a subfolder, as paths below it without the `.inja`.
  std::vector<std::string> outputs(const std::string& subfolder) const;

  /// Where a file of the folders is; throws if there is none.
  const std::filesystem::path& file(const std::string& name) const;

  /// Expands `<name>.inja`. Safe to call from several threads.
  std::string expand(const std::string& name, const nlohmann::json& data) const;

 private:
  struct State;
  std::map<std::string, std::filesystem::path> files_;
  std::unique_ptr<State> state_;
};

}  // namespace cubind::render
