#include "plan/names/registry.hpp"

#include "support/error.hpp"

namespace cubind::plan {

std::string Registry::claim(const std::string& scope, const std::string& c_name,
                            std::string proposed, ir::Releases releases) {
  const auto& renames = source_.annotations.names;
  if (const auto renamed = renames.find(c_name); renamed != renames.end()) {
    proposed = renamed->second.name;
  } else if (source_.history->may_have_macro(proposed) ||
             (scope.empty() && source_.history->has_type(proposed))) {
    const std::string* published_as = pinned_name(c_name);
    if (published_as == nullptr || *published_as != proposed) proposed += '_';
  }
  std::string key = scope.empty() ? proposed : scope + "::" + proposed;
  for (auto [other, end] = claims_.equal_range(key); other != end; ++other) {
    const auto& [holder, held_in] = other->second;
    if (holder != c_name && (held_in & releases).any()) fail_on_collision(holder, c_name, key);
  }
  claims_.emplace(std::move(key), std::pair(c_name, releases));
  if (c_name.find(' ') == std::string::npos) published.names[c_name] = proposed;
  return proposed;
}

void Registry::fail_on_collision(const std::string& holder, const std::string& c_name,
                                 const std::string& name) const {
  throw InputError(fmt::format(
      "{0} and {1} would both be named {2}; add this to the annotations of {3}:\n"
      R"(  "names": [{{ "reason": "Collides with {0}.", "rename": {{ "{1}": "ANOTHER_NAME" }} }}])",
      holder, c_name, qualified(name), source_.spec.library));
}

const std::string* Registry::pinned(std::map<std::string, std::string> spec::Published::*map,
                                    const std::string& key) const {
  for (const auto* record : {&source_.promises.own, &source_.promises.others}) {
    const auto found = (record->*map).find(key);
    if (found != (record->*map).end()) return &found->second;
  }
  return nullptr;
}

}  // namespace cubind::plan
