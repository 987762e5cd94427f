#include "spec/library.hpp"

#include <algorithm>
#include <filesystem>

#include "support/error.hpp"
#include "support/text.hpp"

namespace cubind::spec {
namespace {

constexpr int format = 1;

// File names reach #include lines, string literals and CMake, so only tame ones are taken.
std::string file_name(const Node& node, std::string_view also_allowed) {
  const std::string& name = node.text();
  const bool tame = std::all_of(name.begin(), name.end(), [&](char c) {
    return is_identifier(std::string{'_', c}) || c == '.' || c == '-' || c == '+' ||
           also_allowed.find(c) != std::string_view::npos;
  });
  if (name.empty() || !tame || name.find("..") != std::string::npos) {
    node.fail(quoted_json(name) + " is no plain file name; use letters, digits and . _ - + " +
              std::string(also_allowed));
  }
  return name;
}

std::vector<std::string> file_names(const Node& parent, const char* key, std::string_view also) {
  std::vector<std::string> names;
  for (const auto& item : parent.items(key)) names.push_back(file_name(item, also));
  return names;
}

std::vector<std::string> shared_names(const Node& parent, const char* key) {
  auto names = file_names(parent, key, "/{}");
  for (const auto& item : parent.items(key)) {
    const std::string name = replace_all(item.text(), "{major}", "0");
    if (name.find_first_of("{}") != std::string::npos) {
      item.fail("unknown placeholder in \"" + item.text() + "\"; the only one is {major}");
    }
    if (name.find('/') != std::string::npos && name[0] != '/') {
      item.fail("\"" + item.text() +
                "\" would be looked up from the current folder; give a bare or an absolute name");
    }
  }
  return names;
}

std::string enumerator_or_number(const Node& parent, const char* key) {
  const auto node = parent.find(key);
  if (!node) return {};
  return node->is_text() ? node->identifier() : std::to_string(node->integer());
}

Status read_status(const Node& node) {
  node.allow({"type", "success", "missing_function", "missing_library", "refused", "describe"});
  return {ir::Type::named(node["type"].identifier()),
          node["success"].is_text() ? node["success"].identifier()
                                    : std::to_string(node["success"].integer()),
          enumerator_or_number(node, "missing_function"),
          enumerator_or_number(node, "missing_library"),
          enumerator_or_number(node, "refused"),
          node.identifier("describe")};
}

void read_shared_library(const Node& node, Library& spec) {
  node.allow({"linux", "windows", "always_linked", "system", "link_name", "stub_status"});
  spec.linux_names = shared_names(node, "linux");
  spec.windows_names = shared_names(node, "windows");
  if (spec.linux_names.empty() && spec.windows_names.empty()) {
    node.fail(R"("shared_library" names no file; add "linux": ["libNAME.so.{major}"])");
  }
  spec.always_linked = node.boolean("always_linked");
  spec.system_library = node.boolean("system");
  spec.stub_status = node.identifier("stub_status");
  if (const auto name = node.find("link_name")) {
    spec.link_name = file_name(*name, "");
  } else if (!spec.linux_names.empty()) {
    const std::string file = std::filesystem::path(spec.linux_names[0]).filename().string();
    const std::size_t start = file.starts_with("lib") ? 3 : 0;
    spec.link_name = file.substr(start, file.find(".so") - start);
  }
}

}  // namespace

void Library::fail(std::string_view key, const std::string& message) const {
  source.value().find(key).value_or(*source).fail(message);
}

std::vector<std::string> for_major(std::vector<std::string> names, int major) {
  for (auto& name : names) name = replace_all(name, "{major}", std::to_string(major));
  return names;
}

Library read_library_spec(const Node& root) {
  root.check_format(format);
  root.allow({"format", "library", "headers", "prefix", "status", "shared_library", "owns_headers",
              "depends", "other_prefixes", "group_prefix", "version", "abi_header",
              "per_thread_macro", "support_headers", "unread_headers", "system_headers",
              "annotations"});
  Library spec{.source = root};
  spec.library = root["library"].identifier();
  if (root["headers"].items().empty()) root["headers"].fail("\"headers\" is empty; name a header");
  spec.headers = file_names(root, "headers", "/");
  spec.prefix = root["prefix"].identifier();
  spec.status = read_status(root["status"]);
  read_shared_library(root["shared_library"], spec);
  spec.owns_headers = file_names(root, "owns_headers", "/*");
  spec.support_headers = file_names(root, "support_headers", "/*");
  spec.unread_headers = file_names(root, "unread_headers", "/");
  for (const auto& [header, package] : root.members("system_headers")) {
    spec.system_headers.emplace_back(header, file_name(package, ""));
  }
  spec.depends = root.identifiers("depends");
  spec.other_prefixes = root.identifiers("other_prefixes");
  spec.group_prefix = root.identifier("group_prefix");
  if (const auto version = root.find("version")) {
    version->allow({"header", "macro", "function"});
    spec.version_header = file_name((*version)["header"], "/");
    spec.version_macro = (*version)["macro"].identifier();
    spec.version_function = version->identifier("function");
  }
  if (const auto header = root.find("abi_header")) spec.abi_header = file_name(*header, "/");
  spec.per_thread_macro = root.identifier("per_thread_macro");
  return spec;
}

}  // namespace cubind::spec
