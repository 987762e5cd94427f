#include "render/tree.hpp"

#include <algorithm>

#include "history/store.hpp"
#include "render/data.hpp"
#include "render/layout.hpp"
#include "render/property_data.hpp"
#include "support/files.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace cubind::render {
namespace {

using nlohmann::json;

enum class Scope { tree, library, group };

Scope scope_of(const std::string& name) {
  if (name.find("{group}") != std::string::npos) return Scope::group;
  return name.find("{library}") != std::string::npos ? Scope::library : Scope::tree;
}

void render_scope(const Engine& engine, Scope scope, const json& data, Files& files) {
  for (const auto& name : engine.outputs("tree")) {
    if (scope_of(name) != scope) continue;
    std::string path = name;
    for (const std::string key : {"library", "group"}) {
      if (!data.contains(key)) continue;
      path = replace_all(path, "{" + key + "}", data[key]["name"].get<std::string>());
    }
    std::string text = render_file(engine, "tree/" + name, path, data);
    if (!trim(text).empty()) files[path] = std::move(text);
  }
}

void add_comments(const Comments& comments, json& declarations) {
  for (json& declaration : declarations) {
    json& lines = declaration["comment"] = json::array();
    if (declaration.contains("enumerators")) add_comments(comments, declaration["enumerators"]);
    const auto found = comments.find(declaration["c_name"].get_ref<const std::string&>());
    if (found == comments.end()) continue;
    for (const auto& line : found->second) lines.push_back(comment_text(line));
  }
}

}  // namespace

std::string render_file(const Engine& engine, const std::string& name, const std::string& path,
                        const json& data) {
  std::string text = engine.expand(name, data);
  return path.ends_with(".hpp") || path.ends_with(".cpp") ? lay_out(text) : text;
}

Files render_tree(const Engine& engine, const std::vector<const plan::Library*>& libraries,
                  const std::vector<std::string>& with_kit, const Comments& comments,
                  const std::vector<const plan::Properties*>& properties) {
  const Spelling spelling(load_json(engine.file("roles.json")));
  const int major = libraries.front()->major;
  const json toolkit{{"major", major}, {"namespace", history::Store::tree_name(major)}};

  const plan::Properties none;

  // Two jobs for each library: its own files, and those of its groups.
  std::vector<Files> rendered(2 * libraries.size());
  in_parallel(rendered.size(), [&](std::size_t job) {
    const plan::Library& library = *libraries[job / 2];
    const bool is_groups = job % 2 != 0;
    json data;
    data["toolkit"] = toolkit;
    data["library"] = is_groups ? summary_data(library) : library_data(library, spelling);
    data["library"]["has_kit"] = std::count(with_kit.begin(), with_kit.end(), library.name) != 0;
    if (!is_groups) {
      for (const char* kind : {"functions", "enums"}) add_comments(comments, data["library"][kind]);
      add_property_data(properties.empty() ? none : *properties[job / 2], data["library"]);
      return render_scope(engine, Scope::library, data, rendered[job]);
    }
    for (const auto& group : library.groups) {
      data["group"] = group_data(group, spelling);
      add_comments(comments, data["group"]["wrappers"]);
      render_scope(engine, Scope::group, data, rendered[job]);
    }
  });

  json data;
  data["toolkit"] = toolkit;
  for (const auto* library : libraries) data["libraries"].push_back(summary_data(*library));
  Files files;
  render_scope(engine, Scope::tree, data, files);
  for (auto& part : rendered) files.merge(part);
  return files;
}

}  // namespace cubind::render
