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

std::vector<std::string> broken_promises(const Published& before, const Published& after) {
  std::vector<std::string> broken;
  for (const auto& [c_name, name] : before.names) {
    const auto now = after.names.find(c_name);
    if (now == after.names.end()) {
      broken.push_back(c_name + " is published as " + name + ", and would be gone");
    } else if (now->second != name) {
      broken.push_back(c_name + " is published as " + name + ", and would become " + now->second);
    }
  }
  for (const auto& signature : before.signatures) {
    if (!after.signatures.contains(signature)) {
      broken.push_back("`" + signature + "` is published, and would change or be gone");
    }
  }
  return broken;
}

}  // namespace cubind::spec
