#include "plan/context.hpp"

#include <algorithm>

#include "ir/type_text.hpp"
#include "plan/declarations/symbols.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cubind::plan {
namespace {

std::size_t bit(ir::Release release) { return static_cast<std::size_t>(release.minor); }

Type::Kind builtin_kind(const std::string& type) {
  if (type.find_first_of("*([") != std::string::npos) {
    return type.ends_with(']') ? Type::unknown : Type::pointer;
  }
  const Words words = split(type, ' ');
  if (type == "void") return Type::nothing;
  if (has_word(words, {"char", "int8_t", "uint8_t"})) return Type::character;
  if (has_word(words, {"float", "double"})) return Type::floating;
  if (has_word(words, {"bool", "short", "int", "long", "unsigned", "size_t", "int16_t", "uint16_t",
                       "int32_t", "uint32_t", "int64_t", "uint64_t", "intptr_t", "uintptr_t"})) {
    return Type::integer;
  }
  return Type::unknown;
}

bool publishes(const spec::Published& published, const std::string& pattern) {
  const std::string start = pattern.substr(0, pattern.find('*'));
  for (auto entry = published.names.lower_bound(start);
       entry != published.names.end() && entry->first.starts_with(start); ++entry) {
    if (matches(pattern, entry->first)) return true;
  }
  return false;
}

}  // namespace

Context::Context(Inputs given) : inputs(std::move(given)), naming(inputs.spec, inputs.whole_words) {
  plan.name = inputs.spec.library;
  for (const auto release : inputs.history.releases) all_.set(bit(release));
  for (const Context* dependency : inputs.dependencies) {
    types.insert(dependency->types.begin(), dependency->types.end());
    typedefs_.insert(dependency->typedefs_.begin(), dependency->typedefs_.end());
    owners.insert(dependency->owners.begin(), dependency->owners.end());
  }
  for (const auto& entry : inputs.history.typedefs) {
    typedefs_[entry.declaration.name] = entry.declaration.type;
  }
  for (const auto& entry : inputs.history.records) {
    const ir::Record& record = entry.declaration;
    if (!record.opaque) types[record.name] = {.kind = Type::record, .fields = &record};
  }
}

Releases Context::releases(const history::Range& range) const {
  Releases found;
  for (const auto release : inputs.history.releases) found[bit(release)] = range.contains(release);
  return found;
}

std::string Context::guard(Releases releases, Releases within) const {
  const std::string& macro = inputs.version_source.version_macro;
  std::vector<std::vector<std::string>> runs;
  bool is_first = true;
  bool in_run = false;
  for (const auto release : inputs.history.releases) {
    if (!within[bit(release)]) continue;
    const bool has = releases[bit(release)];
    if (has && !in_run) runs.emplace_back();
    if (has != in_run && !is_first) {
      runs.back().push_back(macro + (has ? " >= " : " < ") + std::to_string(release.number()));
    }
    in_run = has;
    is_first = false;
  }
  if (runs.empty()) return "0";
  if (runs[0].empty()) return "1";
  std::vector<std::string> conditions;
  for (const auto& run : runs) {
    const std::string both = join(run, " && ");
    conditions.push_back(run.size() > 1 && runs.size() > 1 ? "(" + both + ")" : both);
  }
  return join(conditions, " || ");
}

ir::Release Context::since(Releases releases) const {
  for (const auto release : inputs.history.releases) {
    if (releases[bit(release)]) return release;
  }
  return inputs.history.releases.front();
}

std::string Context::until(Releases releases) const {
  std::string first_without;
  for (const auto release : inputs.history.releases) {
    if (releases[bit(release)]) {
      first_without.clear();
    } else if (first_without.empty()) {
      first_without = release.text();
    }
  }
  return first_without;
}

Type Context::type_of(const std::string& c_type) const {
  constexpr int longest_chain = 32;  // A stored file could hold a cycle.
  std::string name = ir::without_const(c_type);
  for (int step = 0; step < longest_chain; ++step) {
    if (const auto known = types.find(name); known != types.end()) return known->second;
    const auto alias = typedefs_.find(name);
    if (alias == typedefs_.end()) break;
    name = ir::without_const(alias->second);
  }
  return {.kind = builtin_kind(name)};
}

const FunctionForm* Context::function(const std::string& c_name, Releases releases) const {
  const FunctionForm* found = nullptr;
  for (auto [form, end] = functions.equal_range(c_name); form != end; ++form) {
    if ((form->second.releases & releases).any()) found = &form->second;
  }
  return found;
}

std::string Context::claim(const std::string& scope, const std::string& c_name,
                           std::string proposed, Releases releases) {
  const auto& renames = inputs.annotations.names;
  if (const auto renamed = renames.find(c_name); renamed != renames.end()) {
    proposed = renamed->second;
  } else if (may_be_macro(inputs.history, proposed) ||
             (scope.empty() && is_c_type(inputs.history, proposed))) {
    const std::string* published_as = pinned(&spec::Published::names, c_name);
    if (published_as == nullptr || *published_as != proposed) proposed += '_';
  }
  const std::string key = scope.empty() ? proposed : scope + "::" + proposed;
  for (auto [other, end] = claims_.equal_range(key); other != end; ++other) {
    const auto& [holder, held_in] = other->second;
    if (holder == c_name || (held_in & releases).none()) continue;
    fail_on_collision(holder, c_name, key);
  }
  claims_.emplace(key, std::pair(c_name, releases));
  // A constant can stand in a family of flags too, and a key with a space is none of NVIDIA's.
  if (c_name.find(' ') == std::string::npos) published.names[c_name] = proposed;
  return proposed;
}

void Context::fail_on_collision(const std::string& holder, const std::string& c_name,
                                const std::string& key) const {
  throw InputError(holder + " and " + c_name + " would both be named " + qualified(key) +
                   "; add this to the annotations of " + plan.name +
                   ":\n  \"names\": [{ \"reason\": \"Collides with " + holder +
                   ".\", \"rename\": { \"" + c_name + "\": \"ANOTHER_NAME\" } }]");
}

const std::string* Context::pinned(std::map<std::string, std::string> spec::Published::*map,
                                   const std::string& key) const {
  for (const spec::Published* record : {&inputs.published, &inputs.others}) {
    const auto found = (record->*map).find(key);
    if (found != (record->*map).end()) return &found->second;
  }
  return nullptr;
}

void Context::report(const std::string& subject, std::string message, std::string advice) {
  const bool is_repeat = std::any_of(plan.findings.begin(), plan.findings.end(), [&](auto& other) {
    return other.subject == subject && other.message == message;
  });
  if (is_repeat) return;
  const bool is_new_major = inputs.published.names.empty();
  const bool reviewed = (is_new_major ? inputs.nearest : inputs.published).names.contains(subject);
  plan.findings.push_back({subject, std::move(message), std::move(advice), reviewed});
}

void Context::report_gone(const std::string& pattern, const Node& note) {
  const bool is_new_major = inputs.published.names.empty();
  const bool just_went = is_new_major && publishes(inputs.nearest, pattern);
  if (!just_went && publishes(inputs.others, pattern)) return;
  const std::string what = "is not in CUDA " + std::to_string(inputs.history.major()) +
                           ", so the annotation at " + note.place() + " is not applied";
  plan.findings.push_back({pattern, what, {}, false});
}

}  // namespace cubind::plan
