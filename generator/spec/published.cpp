#include "spec/published.hpp"

#include "ir/format.hpp"
#include "ir/ir.hpp"
#include "support/text.hpp"

namespace cubind::spec {
namespace {

constexpr int format = 1;

std::string map_json(const char* key, const std::map<std::string, std::string>& map) {
  std::string text = std::string(",\n  \"") + key + "\": {";
  for (const auto& [from, to] : map) {
    text += text.back() == '{' ? "\n    " : ",\n    ";
    text += quoted_json(from) + ": " + quoted_json(to);
  }
  return text + (map.empty() ? "}" : "\n  }");
}

}  // namespace

Published read_published(const Node& root) {
  root.check_format(format);
  root.allow({"format", "prefixes", "names", "signatures"});
  Published published;
  for (const auto& [key, node] : root.members("prefixes")) published.prefixes[key] = node.text();
  for (const auto& [key, node] : root.members("names")) {
    published.names.emplace_hint(published.names.end(), key, node.identifier());
  }
  for (const auto& node : root.items("signatures")) published.signatures.insert(node.text());
  return published;
}

std::string to_json(const Published& published) {
  std::vector<std::string> signatures;
  for (const auto& text : published.signatures) signatures.push_back(quoted_json(text));
  return "{\n  \"format\": " + std::to_string(format) + map_json("prefixes", published.prefixes) +
         map_json("names", published.names) + ir::list_json("signatures", signatures) + "\n}\n";
}

}  // namespace cubind::spec
