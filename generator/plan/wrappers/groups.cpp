// The checked layer: a wrapper for each form of each function, from its annotations and the rules.
#include <algorithm>
#include <set>

#include "plan/owners/transfers.hpp"
#include "plan/steps.hpp"
#include "plan/wrappers/fitting.hpp"
#include "plan/wrappers/signature.hpp"
#include "support/text.hpp"

namespace cubind::plan {
namespace {

using Notes = std::vector<const spec::FunctionNote*>;

// The notes that apply to each function. A pattern that fits no function is reported.
std::map<std::string, Notes> match_notes(Context& context) {
  std::map<std::string, Notes> matched;
  for (const auto& note : context.inputs.annotations.functions) {
    const std::string start = note.pattern.substr(0, note.pattern.find('*'));
    bool found = false;
    for (auto form = context.functions.lower_bound(start);
         form != context.functions.end() && form->first.starts_with(start); ++form) {
      if (!matches(note.pattern, form->first)) continue;
      Notes& notes = matched[form->first];
      if (notes.empty() || notes.back() != &note) notes.push_back(&note);
      found = true;
    }
    if (!found) context.report_gone(note.pattern, note.source);
  }
  return matched;
}

void take_roles(const spec::FunctionNote& note, const ir::Function& function, Roles& roles) {
  const auto& parameters = function.parameters;
  const auto find = [&](const Words& names) {
    return std::find_if(parameters.begin(), parameters.end(),
                        [&](const auto& parameter) { return has_word(names, {parameter.name}); });
  };
  for (const auto& noted : note.parameters) {
    const auto parameter = find(noted.names);
    if (parameter != parameters.end()) {
      roles[static_cast<std::size_t>(parameter - parameters.begin())] = noted.role;
    } else if (!noted.where_present) {
      Words names;
      for (const auto& known : parameters) names.push_back(known.name);
      throw Misfit("there is no parameter \"" + noted.names[0] + "\" (the nearest is \"" +
                   nearest(noted.names[0], names) + "\")");
    }
  }
}

const std::string& declared_status(const Context& context, const spec::FunctionNote& note) {
  Words known;
  std::vector<const Context*> libraries = context.inputs.dependencies;
  libraries.push_back(&context);
  for (const Context* library : libraries) {
    for (const auto& planned : library->plan.enums) {
      if (!planned.is_status) continue;
      for (const auto& enumerator : planned.enumerators) known.push_back(enumerator.c_name);
    }
    for (const auto& constant : library->plan.constants) known.push_back(constant.c_name);
  }
  if (!has_word(known, {note.not_ready})) {
    note.source.fail("the headers have no \"" + note.not_ready + "\"; did you mean \"" +
                     nearest(note.not_ready, known) + "\"?");
  }
  return note.not_ready;
}

std::string spec_line(const std::string& function, const Words& parameters, const char* role) {
  Words entries;
  for (const auto& name : parameters) entries.push_back("\"" + name + "\": \"" + role + "\"");
  return R"({ "reason": "WHY", "roles": { ")" + function + "\": { " + join(entries, ", ") +
         " } } }";
}

// `try_lock` may be both the twin of `lock` and a wrapper of its own, unless they take the same.
void require_free_twins(const Context& context) {
  const auto types_of = [](const Wrapper& wrapper) {
    Words types;
    for (const auto index : wrapper.parameters) {
      types.push_back(wrapper.arguments[index].role + wrapper.arguments[index].type);
    }
    return types;
  };
  std::multimap<std::string, const Wrapper*> twins;
  for (const auto& group : context.plan.groups) {
    for (const auto& wrapper : group.wrappers)
      twins.emplace("try_" + unescaped(wrapper.name), &wrapper);
  }
  for (const auto& entry : twins) {
    const Wrapper& wrapper = *entry.second;
    for (auto [twin, end] = twins.equal_range(wrapper.name); twin != end; ++twin) {
      if (types_of(*twin->second) != types_of(wrapper)) continue;
      context.fail_on_collision("the twin of " + twin->second->c_name, wrapper.c_name,
                                wrapper.name);
    }
  }
}

class Planner {
 public:
  explicit Planner(Context& context) : context_(context) {}

  void plan(const FunctionForm& form, const Notes& notes) {
    Notes primary;
    std::copy_if(notes.begin(), notes.end(), std::back_inserter(primary),
                 [](const auto* note) { return !note->variant; });
    if (!attempt(form, primary, true)) {
      // The rules were wrong for this function once, so they are not trusted with it now.
      attempt(form, {}, false);
      return;
    }
    for (const auto* note : notes) {
      if (!note->variant) continue;
      primary.push_back(note);
      attempt(form, primary, true);
      primary.pop_back();
    }
  }

  void finish() {
    for (auto& [name, wrappers] : groups_)
      context_.plan.groups.push_back({name, std::move(wrappers)});
    context_.plan.counts.wrapped = static_cast<int>(wrapped_.size());
    context_.plan.counts.unclassified = static_cast<int>(unclassified_.size());
    context_.plan.counts.untyped = static_cast<int>(untyped_.size());
  }

 private:
  bool attempt(const FunctionForm& form, const Notes& notes, bool trust_pointers) {
    const ir::Function& function = *form.function;
    Wrapper wrapper{.name = form.name,
                    .c_name = function.name,
                    .function = context_.qualified("raw::" + form.name),
                    .guard = context_.guard(form.releases),
                    .since = context_.since(form.releases).text(),
                    .until = context_.until(form.releases),
                    .deprecated = form.deprecated};
    Roles noted(function.parameters.size());
    Roles roles;
    try {
      for (const auto* note : notes) {
        take_roles(*note, function, noted);
        if (!note->not_ready.empty()) wrapper.not_ready = declared_status(context_, *note);
      }
      roles = noted;
      apply_rules(context_, form, trust_pointers, roles);
      apply_roles(context_, form, roles, wrapper);
      plan_release(context_, noted, wrapper);
      plan_signature(context_, form, wrapper);
    } catch (const Misfit& misfit) {
      Words places;
      for (const auto* note : notes) places.push_back(note->source.place());
      context_.plan.findings.push_back(
          {function.name, notes.empty()
                              ? std::string("fits no rule: ") + misfit.what()
                              : "does not fit the annotation at " + join(places, " and ") +
                                    ", which is not applied: " + misfit.what()});
      return false;
    }
    const auto& variant = notes.empty() ? std::nullopt : notes.back()->variant;
    if (variant && !variant->empty()) {
      wrapper.name =
          context_.claim("", *variant + function.name, *variant + form.name, form.releases);
    }
    if (!variant) review(form, noted, roles, wrapper);
    auto& group = groups_[group_of(function.name)];
    publish_signature(context_, form, group, wrapper);
    group.push_back(std::move(wrapper));
    return true;
  }

  void review(const FunctionForm& form, const Roles& noted, const Roles& roles,
              const Wrapper& wrapper) {
    const std::string& c_name = wrapper.c_name;
    Words pointers;
    Words flags;
    Words results;
    for (std::size_t i = 0; i < roles.size(); ++i) {
      const Argument& argument = wrapper.arguments[i];
      if (argument.role == "untyped") untyped_.insert(c_name);
      if (argument.role == "unclassified") {
        pointers.push_back(argument.c_name);
      } else if (noted[i].kind.empty() && roles[i].kind != "reserved" &&
                 is_plain_flags(context_, form.function->parameters[i])) {
        flags.push_back(argument.c_name);
      } else if (is_ownership_open(context_, form, roles[i], argument)) {
        results.push_back(argument.c_name);
      }
    }
    const auto report = [&](const Words& names, const char* what, const char* role) {
      if (names.empty()) return;
      unclassified_.insert(c_name);
      context_.report(c_name, what + join(names, ", "), spec_line(c_name, names, role));
    };
    report(pointers, "keeps as in C what no rule is sure of: ", "ROLE");
    report(flags, "has flags of no known family: ", "value type=FAMILY");
    report(results, "returns as borrowed what may be owned: ", "out owner=OWNER");
    wrapped_.insert(c_name);
  }

  // Every form of a function stands in the group of the newest, less any mark of deprecation.
  std::string group_of(const std::string& c_name) const {
    std::string group = std::prev(context_.functions.upper_bound(c_name))->second.function->group;
    const std::string& prefix = context_.inputs.spec.group_prefix;
    if (group.starts_with(prefix)) group.erase(0, prefix.size());
    Words words = context_.naming.words(group);
    std::erase(words, "deprecated");
    return words.empty() ? "other" : join(words, "_");
  }

  Context& context_;
  std::map<std::string, std::vector<Wrapper>> groups_;
  std::set<std::string> wrapped_;
  std::set<std::string> unclassified_;
  std::set<std::string> untyped_;
};

}  // namespace

void plan_wrappers(Context& context) {
  auto notes = match_notes(context);
  Planner planner(context);
  for (const auto& [c_name, form] : context.functions) planner.plan(form, notes[c_name]);
  planner.finish();
  require_free_twins(context);
}

}  // namespace cubind::plan
