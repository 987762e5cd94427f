// Scoped enums: one for each C enum, and one for each family of flag macros that specs/ names.
#include <algorithm>
#include <limits>
#include <set>

#include "plan/steps.hpp"
#include "support/text.hpp"

namespace cubind::plan {
namespace {

struct Member {
  std::string c_name;
  std::int64_t value;
  bool deprecated;
  Releases releases;
};

// An enum through the major. Members are in the newest header's order, then those that have gone.
struct Merged {
  std::string c_name;  // The newest.
  Releases releases;
  std::map<std::string, Releases> natives;
  std::string underlying;
  std::vector<Member> members;

  void add(Member member) {
    const auto [known, is_new] = index_.emplace(member.c_name, members.size());
    if (is_new) {
      members.push_back(std::move(member));
    } else {
      members[known->second].releases |= member.releases;
    }
  }

  std::unordered_map<std::string, std::size_t> index_;
};

std::map<std::string, Merged> merge_enums(const Context& context) {
  std::map<std::string, Merged> merged;
  const auto& enums = context.inputs.history.enums;
  for (auto entry = enums.rbegin(); entry != enums.rend(); ++entry) {
    const Releases releases = context.releases(entry->range);
    // Enums that specs/ gives one name are one enum, which NVIDIA has renamed.
    const std::string& c_name = entry->declaration.name;
    const auto& renames = context.inputs.annotations.names;
    Merged& into = merged[renames.contains(c_name) ? renames.at(c_name) : c_name];
    if (into.c_name.empty() || context.since(releases) > context.since(into.releases)) {
      into.c_name = c_name;
      into.underlying = entry->declaration.underlying;
    }
    into.natives[c_name] |= releases;
    into.releases |= releases;
    for (const auto& member : entry->declaration.enumerators) {
      into.add({member.name, member.value, member.deprecated, releases});
    }
  }
  return merged;
}

// Integer parameters take these, also in releases from before the C enum was declared.
std::set<std::string> enums_named_by_notes(const spec::Annotations& annotations) {
  std::set<std::string> names;
  for (const auto& function : annotations.functions) {
    for (const auto& parameter : function.parameters) names.insert(parameter.role["type"]);
  }
  return names;
}

std::string prefix_of(Context& context, const Merged& merged, const std::string& key) {
  Words names;
  for (const auto& member : merged.members) {
    if (member.c_name != context.inputs.spec.status.success) names.push_back(member.c_name);
  }
  const auto& noted = context.inputs.annotations.names;
  if (const auto given = noted.find("prefix of " + key); given != noted.end()) {
    return context.published.prefixes[key] = join(context.naming.words(given->second), "_");
  }
  const std::string* pinned = context.pinned(&spec::Published::prefixes, key);
  return context.published.prefixes[key] =
             pinned != nullptr ? *pinned : context.naming.enumerator_prefix(key, names);
}

void add_enumerators(Context& context, const Merged& merged, Releases within, Enum& planned) {
  const bool of_macros = merged.c_name.empty();
  const std::string prefix = prefix_of(context, merged, of_macros ? planned.name : merged.c_name);
  for (const auto& member : merged.members) {
    const std::string key = of_macros ? planned.name + "." + member.c_name : member.c_name;
    planned.enumerators.push_back(
        {context.claim(planned.name, key, context.naming.enumerator(member.c_name, prefix),
                       member.releases),
         member.c_name, context.guard(member.releases, within),
         context.since(member.releases).text(), member.deprecated, member.value});
  }
  planned.by_preference = planned.enumerators;
  std::stable_partition(planned.by_preference.begin(), planned.by_preference.end(),
                        [](const auto& enumerator) { return !enumerator.deprecated; });
}

// The narrowest type of ours that holds every value; empty if one is negative.
std::string unsigned_type_for(const Merged& merged) {
  std::int64_t largest = 0;
  for (const auto& member : merged.members) {
    if (member.value < 0) return {};
    largest = std::max(largest, member.value);
  }
  return largest > std::numeric_limits<std::uint32_t>::max() ? "unsigned long long"
                                                             : "unsigned int";
}

bool has_success(const Context& context, const Merged& merged) {
  return merged.index_.contains(context.inputs.spec.status.success);
}

void plan_enum(Context& context, const std::string& key, const Merged& merged,
               bool types_an_integer) {
  Enum planned{.c_name = merged.c_name, .is_status = has_success(context, merged)};
  const bool says_flags = has_word(context.naming.words(merged.c_name), {"flags", "flag"});
  planned.is_flags = (says_flags || types_an_integer) && !unsigned_type_for(merged).empty();
  if (merged.natives.size() > 1) planned.underlying = merged.underlying;
  if (planned.is_flags) planned.underlying = unsigned_type_for(merged);
  const Releases releases = planned.is_flags && types_an_integer ? context.all() : merged.releases;
  planned.name =
      context.claim("", merged.c_name,
                    planned.is_status ? "status" : context.naming.type(merged.c_name), releases);
  planned.guard = context.guard(releases);
  planned.since = context.since(merged.releases).text();
  add_enumerators(context, merged, releases, planned);
  context.types[key] = {Type::enumeration, context.qualified(planned.name), planned.is_flags};
  for (const auto& [c_name, native_releases] : merged.natives) {
    planned.natives.push_back({c_name, context.guard(native_releases, releases)});
    context.types[c_name] = context.types[key];
    context.published.names[c_name] = planned.name;
  }
  context.plan.counts.enums += 1;
  context.plan.counts.enumerators += static_cast<int>(merged.members.size());
  context.plan.enums.push_back(std::move(planned));
}

void plan_macro_family(Context& context, const spec::FlagsNote& note) {
  Merged merged;
  for (const auto& pattern : note.constants) {
    const auto before = merged.members.size();
    for (const auto& [constant, range] : context.inputs.history.constants) {
      if (!matches(pattern, constant.name)) continue;
      if (context.type_of(constant.type).kind == Type::pointer || constant.value.empty() ||
          constant.value.size() > std::numeric_limits<std::int64_t>::digits10 ||
          constant.value.find_first_not_of("0123456789") != std::string::npos) {
        note.source.fail(constant.name + " is no set of bits; narrow the pattern " + pattern);
      }
      merged.add({constant.name, std::stoll(constant.value), false, context.releases(range)});
    }
    if (merged.members.size() == before) context.report_gone(pattern, note.source);
  }
  std::stable_sort(merged.members.begin(), merged.members.end(),
                   [](const auto& left, const auto& right) { return left.value < right.value; });
  Enum planned{.name = context.claim("", note.name, note.name, context.all()),
               .guard = "1",

               .since = context.since(context.all()).text(),
               .underlying = unsigned_type_for(merged),
               .is_flags = true};
  add_enumerators(context, merged, context.all(), planned);
  context.types[note.name] = {Type::enumeration, context.qualified(planned.name), true};
  context.plan.enums.push_back(std::move(planned));
}

}  // namespace

void plan_enums(Context& context) {
  const auto named = enums_named_by_notes(context.inputs.annotations);
  for (const auto& [key, merged] : merge_enums(context)) {
    plan_enum(context, key, merged, named.contains(key) || named.contains(merged.c_name));
  }
  for (const auto& note : context.inputs.annotations.flags) plan_macro_family(context, note);
  std::sort(context.plan.enums.begin(), context.plan.enums.end(),
            [](const auto& left, const auto& right) {
              return std::tie(left.name, left.c_name) < std::tie(right.name, right.c_name);
            });
}

}  // namespace cubind::plan
