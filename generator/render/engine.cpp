#include "render/engine.hpp"

#include <inja/inja.hpp>
#include <mutex>
#include <set>

#include "ir/error.hpp"
#include "ir/text.hpp"
#include "render/template_limits.hpp"

namespace cubind::render {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view suffix = ".inja";

// Collects a template's output, and stops one that runs away.
class CappedText : public std::streambuf {
 public:
  explicit CappedText(const fs::path& source) : source_(source) {}
  std::string text;

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    text.append(bytes, static_cast<std::size_t>(count));
    if (text.size() > max_output_size) {
      throw ir::InputError(source_.string() + ": expands to more than the limit of " +
                           std::to_string(max_output_size >> 20U) + " MiB; check its loops");
    }
    return count;
  }
  int_type overflow(int_type c) override {
    const char byte = traits_type::to_char_type(c);
    xsputn(&byte, 1);
    return c;
  }

  const fs::path& source_;
};

void collect_keys(const nlohmann::json& data, std::set<std::string>& keys) {
  if (!data.is_structured()) return;
  for (const auto& item : data.items()) {
    if (data.is_object()) keys.insert(item.key());
    collect_keys(item.value(), keys);
  }
}

// inja says "variable 'f.nmae' not found"; we add the key that was probably meant.
std::string advice(const std::string& message, const nlohmann::json* data) {
  const auto end = message.rfind("' not found");
  if (data == nullptr || end == std::string::npos) return "; docs/templates.md has the syntax";
  const auto start = message.find_last_of("'.", end - 1) + 1;
  std::set<std::string> keys;
  collect_keys(*data, keys);
  return "; did you mean \"" +
         ir::nearest(message.substr(start, end - start), {keys.begin(), keys.end()}) + "\"?";
}

[[noreturn]] void fail(const fs::path& file, const inja::InjaError& error,
                       const nlohmann::json* data) {
  throw ir::InputError(file.string() + ":" +
                       std::to_string(std::max<std::size_t>(1, error.location.line)) + ": " +
                       error.message + advice(error.message, data));
}

// A user's new template must be one that is expanded. Editors' own files may lie beside it.
void require_use(const std::string& name, const fs::path& file) {
  if (file.filename().string().starts_with('.') || name.ends_with('~')) return;
  if (name.starts_with("tree/") == name.ends_with(suffix)) return;
  throw ir::InputError(
      file.string() +
      ": this would give no output; the template of a tree's file PATH is tree/PATH.inja");
}

}  // namespace

struct Engine::State {
  inja::Environment environment;
  std::mutex mutex;
  std::map<std::string, inja::Template> parsed;
};

Engine::Engine(const std::vector<fs::path>& folders) : state_(std::make_unique<State>()) {
  for (const auto& folder : folders) {
    if (!fs::is_directory(folder)) {
      throw ir::InputError(folder.string() + ": no such folder of templates; check the path");
    }
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
      if (!entry.is_regular_file()) continue;
      const std::string name = entry.path().lexically_relative(folder).generic_string();
      if (&folder != &folders.front() && !files_.contains(name)) require_use(name, entry.path());
      files_[name] = entry.path();
    }
  }
  // inja's own delimiters all occur in C++; these do not.
  inja::Environment& environment = state_->environment;
  environment.set_expression("<$", "$>");
  environment.set_statement("<%", "%>");
  environment.set_comment("<#", "#>");
  environment.set_line_statement("%%");
  environment.set_search_included_templates_in_files(false);
  environment.add_callback("markdown", 1, [](inja::Arguments& arguments) {
    return ir::markdown_text(arguments[0]->get<std::string>());
  });
}

Engine::~Engine() = default;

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
    throw ir::InputError("the templates lack " + name + "; restore cubind's templates folder");
  }
  return found->second;
}

std::string Engine::expand(const std::string& name, const nlohmann::json& data) const {
  const fs::path& path = file(name + std::string(suffix));
  const nlohmann::json* data_in_use = nullptr;
  try {
    std::unique_lock lock(state_->mutex);
    auto parsed = state_->parsed.find(name);
    if (parsed == state_->parsed.end()) {
      const std::string text = ir::read_text(path, max_template_size);
      check_template_limits(path.string(), text);
      parsed = state_->parsed.emplace(name, state_->environment.parse(text)).first;
    }
    lock.unlock();
    data_in_use = &data;
    CappedText output(path);
    std::ostream stream(&output);
    stream.exceptions(std::ios::badbit);
    state_->environment.render_to(stream, parsed->second, data);
    return std::move(output.text);
  } catch (const inja::InjaError& error) {
    fail(path, error, data_in_use);
  } catch (const nlohmann::json::exception& error) {
    throw ir::InputError(path.string() + ": a value has the wrong type for its use (" +
                         error.what() + "); docs/templates.md describes the data");
  }
}

}  // namespace cubind::render
