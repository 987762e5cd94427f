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
  if ((name.starts_with("tree/") || name.starts_with("parts/")) && name.ends_with(suffix)) return;
  if (!name.starts_with("tree/") && !name.ends_with(suffix)) return;
  throw InputError(fmt::format(
      "{}: this would give no output; the template of a tree's file PATH is tree/PATH.inja, "
      "and text that templates include is parts/NAME.inja",
      file.string()));
}

[[noreturn]] void fail_on_missing(const std::string& name) {
  throw InputError(fmt::format("the templates lack {}; restore cubind's templates folder", name));
}

std::vector<Node> role_files(const std::vector<fs::path>& folders) {
  std::vector<Node> files;
  for (const auto& folder : folders) {
    if (fs::exists(folder / "roles.json")) files.push_back(load_json(folder / "roles.json"));
  }
  if (files.empty()) fail_on_missing("roles.json");
  return files;
}

}  // namespace

Engine::Engine(const std::vector<fs::path>& folders) : spelling_(role_files(folders)) {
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

const Template* Engine::find(const std::string& name) const {
  const std::lock_guard lock(mutex_);
  if (const auto parsed = parsed_.find(name); parsed != parsed_.end()) return &parsed->second;
  const auto file = files_.find(name + std::string(suffix));
  if (file == files_.end()) return nullptr;
  return &parsed_
              .try_emplace(name, file->second.string(), read_text(file->second, max_template_size))
              .first->second;
}

std::string Engine::expand(const std::string& name, const Data& data) const {
  const Template* found = find(name);
  if (found == nullptr) fail_on_missing(name + std::string(suffix));
  std::string text = found->expand(data, [&](const std::string& part) { return find(part); });
  if ((total_size_ += text.size()) > max_total_output_size) {
    throw InputError(fmt::format("{}: the output grows beyond the limit of {} MiB; check its loops",
                                 files_.at(name + std::string(suffix)).string(),
                                 max_total_output_size >> 20U));
  }
  return text;
}

}  // namespace cubind::render
