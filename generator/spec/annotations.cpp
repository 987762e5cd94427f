#include "spec/annotations.hpp"

#include <algorithm>

#include "support/files.hpp"
#include "support/text.hpp"

namespace cubind::spec {
namespace {

constexpr int format = 1;

// Each role, with the options that it takes. Those that end in `=` need a value.
const std::map<std::string, Words>& role_options() {
  static const std::map<std::string, Words> table{
      {"value", {"type=", "default=", "required", "owner=", "with="}},
      {"reserved", {}},
      {"untyped", {"default="}},
      {"string", {"optional"}},
      {"in", {"optional"}},
      {"inout", {"optional"}},
      {"report", {}},
      {"exchange", {}},
      {"out", {"type=", "element=", "name=", "owner=", "with=", "borrowed"}},
      {"span", {"count=", "length=", "optional", "mutable"}},
      {"bytes", {"count=", "mutable"}},
      {"array", {"count=", "length=", "type=", "name="}},
      {"text", {"count=", "length="}},
      {"query", {"count=", "size=", "name=", "too_small=", "optional", "text"}},
      {"view", {"count=", "name="}},
  };
  return table;
}

// Expressions reach generated code, so they are held to arithmetic on names.
bool is_arithmetic(std::string_view text) { return is_tame(text, "_+-*/()?:,"); }

Words words_of(const std::string& text) {
  std::string spaced = replace_all(text, "\t", " ");
  for (const char* loose : {" =", "= "}) {
    while (spaced.find(loose) != std::string::npos) spaced = replace_all(spaced, loose, "=");
  }
  Words words = split(spaced, ' ');
  std::erase(words, "");
  return words;
}

RoleNote read_role(const Node& node) {
  const Words words = words_of(node.text());
  const auto known = role_options().find(words.empty() ? "" : words[0]);
  if (known == role_options().end()) {
    Words kinds;
    for (const auto& entry : role_options()) kinds.push_back(entry.first);
    node.fail("unknown role in " + quoted_json(node.text()) + "; did you mean \"" +
              nearest(words.empty() ? "" : words[0], kinds) +
              "\"? The roles: " + join(kinds, ", "));
  }
  RoleNote role{words[0], {}};
  const Words& valid = known->second;
  for (auto word = words.begin() + 1; word != words.end(); ++word) {
    const auto equals = word->find('=');
    const bool has_value = equals != std::string::npos;
    const std::string key = word->substr(0, has_value ? equals + 1 : equals);
    if (std::find(valid.begin(), valid.end(), key) == valid.end()) {
      node.fail("the role \"" + role.kind + "\" has no option " + quoted_json(key) + "; " +
                (valid.empty() ? "it takes none"
                               : "did you mean \"" + nearest(key, valid) +
                                     "\"? Its options: " + join(valid, " ")));
    }
    const std::string value = word->substr(key.size());
    if (has_value &&
        (value.empty() || !is_arithmetic(value) || (key == "name=" && !is_identifier(value)))) {
      node.fail(quoted_json(*word) + " needs a name, or arithmetic on names without spaces");
    }
    role.options[word->substr(0, equals)] = value;
  }
  return role;
}

ParameterNote read_parameter(std::string key, const Node& node) {
  ParameterNote note{{}, key.ends_with('?'), read_role(node)};
  if (note.where_present) key.pop_back();
  for (const auto& name : split(key, '|')) {
    note.names.emplace_back(trim(name));
    if (!is_identifier(note.names.back())) {
      node.fail(quoted_json(key) + R"( is no parameter; write "name", "one|other" or "name?")");
    }
  }
  return note;
}

void read_functions(const Node& entry, Annotations& into) {
  entry.allow({"reason", "variant", "not_ready", "roles"});
  require_reason(entry);
  std::optional<std::string> variant;
  if (const auto prefix = entry.find("variant")) {
    variant = prefix->text().empty() ? "" : prefix->identifier();
  }
  for (const auto& [patterns, roles] : entry["roles"].members()) {
    std::vector<ParameterNote> parameters;
    for (const auto& [key, role] : roles.members()) parameters.push_back(read_parameter(key, role));
    for (const auto& pattern : words_of(patterns)) {
      into.functions.push_back(
          {pattern, parameters, entry.identifier("not_ready"), variant, roles});
    }
  }
}

const std::string& cpp_name(const std::string& name, const Node& place) {
  if (!is_identifier(name)) place.fail(quoted_json(name) + " must be a C++ identifier");
  if (is_keyword(name)) place.fail(name + " is a keyword of C++; write " + name + "_");
  return name;
}

const std::string& checked_name(const std::string& name, const Node& entry) {
  require_reason(entry);
  return cpp_name(name, entry);
}

const std::string& c_type(const Node& node) {
  if (!is_arithmetic(replace_all(node.text(), " ", ""))) node.fail("this must be a C type");
  return node.text();
}

HandleNote read_handle(const std::string& name, const Node& entry) {
  entry.allow({"reason", "type", "parameters", "traits"});
  HandleNote note{
      checked_name(name, entry), c_type(entry["type"]), entry.identifiers("parameters"), {}, entry};
  for (const auto& trait : entry.items("traits")) {
    note.traits.push_back(
        trait.one_of({"address", "entry_point", "index", "stream", "zero_is_valid"}));
  }
  return note;
}

}  // namespace

void require_reason(const Node& entry) {
  if (trim(entry["reason"].text()).empty()) {
    entry["reason"].fail("\"reason\" is empty; say why the general rules do not serve");
  }
}

void read_annotations(const Node& root, Annotations& into) {
  root.check_format(format);
  root.allow({"format", "names", "handles", "flags", "owners", "functions"});
  for (const auto& entry : root.items("names")) {
    entry.allow({"reason", "rename", "prefixes"});
    require_reason(entry);
    for (const auto& [of_enum, prefix] : entry.members("prefixes")) {
      into.names["prefix of " + of_enum] = prefix.identifier();
    }
    for (const auto& [c_name, name] : entry.members("rename")) {
      if (!into.names.emplace(c_name, cpp_name(name.identifier(), name)).second) {
        name.fail(c_name + " is renamed twice; keep one");
      }
    }
  }
  for (const auto& [name, entry] : root.members("handles")) {
    into.handles.push_back(read_handle(name, entry));
  }
  for (const auto& [name, entry] : root.members("flags")) {
    entry.allow({"reason", "constants"});
    if (entry["constants"].items().empty()) entry["constants"].fail("name at least one constant");
    into.flags.push_back({checked_name(name, entry), entry.texts("constants"), entry});
  }
  for (const auto& [name, entry] : root.members("owners")) {
    entry.allow({"reason", "holds", "release", "member", "zero_is_valid"});
    into.owners.push_back({checked_name(name, entry), c_type(entry["holds"]),
                           entry["release"].identifier(), entry.identifier("member"),
                           entry.boolean("zero_is_valid"), entry});
  }
  for (const auto& entry : root.items("functions")) read_functions(entry, into);
}

Annotations read_annotation_folder(const std::filesystem::path& folder) {
  Annotations annotations;
  for (const auto& file : json_files(folder)) read_annotations(load_json(file), annotations);
  return annotations;
}

}  // namespace cubind::spec
