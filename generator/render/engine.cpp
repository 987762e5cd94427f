#include "render/engine.hpp"

#include <fmt/core.h>

#include "render/template_limits.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace cubind::render {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view suffix = ".inja";

// A user's new template must be one that is expanded. Editors' own files may lie beside it.
void require_use(const std::string& name, const fs::path& file) {
  if (file.filename().string().starts_with('.') || name.ends_with('~')) return;
  if (name.starts_with("tree/") == name.ends_with(suffix)) return;
  throw InputError(
      file.string() +
      ": this would give no output; the template of a tree's file PATH is tree/PATH.inja");
}

}  // namespace

Engine::Engine(const std::vector<fs::path>& folders) {
  for (const auto& folder : folders) {
    if (!fs::is_directory(folder)) {
      throw InputError(folder.string() + ": no such folder of templates; check the path");
    }
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
      if (!entry.is_regular_file()) continue;
      const std::string name = entry.path().lexically_relative(folder).generic_string();
      if (&folder != &folders.front() && !files_.contains(name)) require_use(name, entry.path());
      is_stock_ = is_stock_ && !(files_.contains(name) && files_[name] == folders.front() / name);
      files_[name] = entry.path();
    }
  }
}

std::vector<std::string> Engine::outputs(const std::string& subfolder) const {
  std::vector<std::string> names;
  for (const auto& [name, path] : files_) {
    if (!name.starts_with(subfolder + "/") || !name.ends_with(suffix)) continue;
    const auto start = subfolder.size() + 1;
    names.push_back(name.substr(start, name.size() - suffix.size() - start));
  }
  return names;
}

const fs::path& Engine::file(const std::string& name) const {
  const auto found = files_.find(name);
  if (found == files_.end()) {
    throw InputError("the templates lack " + name + "; restore cubind's templates folder");
  }
  return found->second;
}

std::string Engine::expand(const std::string& name, const nlohmann::json& data) const {
  const fs::path& path = file(name + std::string(suffix));
  std::unique_lock lock(mutex_);
  auto parsed = parsed_.find(name);
  if (parsed == parsed_.end()) {
    parsed = parsed_.try_emplace(name, path.string(), read_text(path, max_template_size)).first;
  }
  lock.unlock();
  std::string text = parsed->second.expand(data);
  if ((total_size_ += text.size()) > max_total_output_size) {
    throw InputError(fmt::format("{}: the output grows beyond the limit of {} MiB; check its loops",
                                 path.string(), max_total_output_size >> 20U));
  }
  return text;
}

}  // namespace cubind::render
