#include "plan/trampolines/stages.hpp"

#include <algorithm>
#include <set>

#include "ir/format.hpp"
#include "ir/type_text.hpp"
#include "support/text.hpp"

namespace cubind::plan {
namespace {

constexpr int format = 1;

/// The stages that an entry has, each with its first release, in order.
using Schedule = std::vector<std::pair<std::string, ir::Release>>;

Schedule read_schedule(const Node& entry) {
  Schedule schedule;
  for (const char* stage : {"deprecated", "notice", "removed"}) {
    const auto node = entry.find(stage);
    if (!node) continue;
    if (!schedule.empty() && ir::read_release(*node) <= schedule.back().second) {
      node->fail("this stage must start after \"" + schedule.back().first + "\", which is at " +
                 schedule.back().second.text() + "; give a later release");
    }
    schedule.emplace_back(stage, ir::read_release(*node));
  }
  return schedule;
}

// These reach generated code, so they are held to names and stars.
Words read_parameters(const Node& entry) {
  Words types;
  for (const auto& node : entry.items("parameters")) {
    const std::string letters = replace_all(replace_all(node.text(), "*", ""), " ", "");
    if (!is_identifier(letters)) node.fail("expected a C type, such as \"const char *\"");
    types.push_back(ir::declare(node.text(), ""));
  }
  return types;
}

class Planner {
 public:
  Planner(Context& context, const Node& entry)
      : context_(context), schedule_(read_schedule(entry)) {
    common_.is_alias = schedule_.empty();
    common_.is_written = entry.find("parameters").has_value();
    common_.parameters = read_parameters(entry);
    for (const auto& [stage, release] : schedule_) {
      (stage == "deprecated" ? common_.deprecated
       : stage == "notice"   ? common_.notice
                             : common_.removed) = release.text();
    }
    if (common_.is_written && (common_.is_alias || entry["forward"].size() != 1)) {
      entry["parameters"].fail("\"parameters\" is for an entry with stages that forwards one name");
    }
  }

  void plan(const std::string& c_name, const Node& target) {
    const int major = context_.plan.major;
    const Releases absent = context_.all() & ~declared_in(c_name);
    if (absent.none() || (!schedule_.empty() && schedule_.front().second.major > major)) return;

    Trampoline trampoline = common_;
    trampoline.c_name = c_name;
    trampoline.c_target = target.identifier();
    const FunctionForm* form = context_.function(trampoline.c_target, absent);
    const std::string* published = context_.pinned(&spec::Published::names, c_name);
    if (form == nullptr) return report(trampoline.c_target, "is not in this major", target);
    if (published == nullptr && !trampoline.is_alias && !context_.inputs.others.names.empty() &&
        absent == context_.all()) {
      return report(c_name, "was never published", target);
    }
    trampoline.target = form->name;
    trampoline.per_mode = !form->function->per_thread_symbol.empty();
    const Releases usable = absent & declared_in(trampoline.c_target);
    trampoline.name = context_.claim(
        "", "the trampoline for " + c_name,
        published != nullptr ? *published : context_.naming.function(c_name), usable);
    add_stages(context_.guard(usable), trampoline);
    promise(usable, trampoline);
    context_.plan.trampolines.push_back(std::move(trampoline));
  }

 private:
  Releases declared_in(const std::string& c_name) const {
    Releases releases;
    for (auto [form, end] = context_.functions.equal_range(c_name); form != end; ++form) {
      releases |= form->second.releases;
    }
    return releases;
  }

  void report(const std::string& subject, const char* what, const Node& entry) {
    context_.plan.findings.push_back(
        {subject, what + (", so the trampoline at " + entry.place() + " is not applied")});
  }

  // Stages compare with the toolkit's version itself, so one may start in a release yet to come.
  // Gives nothing where no release of this major can be in the range.
  std::string guard(const std::string& present, ir::Release from, ir::Release until) const {
    const int major = context_.plan.major;
    const ir::Release first = context_.inputs.history.releases.front();
    if (from.major > major || until <= first || until <= from) return {};
    const std::string& macro = context_.plan.version_macro;
    Words conditions;
    if (from > first) conditions.push_back(macro + " >= " + std::to_string(from.number()));
    if (until.major == major) conditions.push_back(macro + " < " + std::to_string(until.number()));
    if (conditions.empty()) return present;
    if (present != "1") conditions.push_back("(" + present + ")");
    return join(conditions, " && ");
  }

  void add_stages(const std::string& present, Trampoline& trampoline) const {
    if (trampoline.is_alias) {
      trampoline.stages.push_back({"alias", present});
      trampoline.forwards = present;
      return;
    }
    for (std::size_t i = 0; i < schedule_.size(); ++i) {
      const ir::Release until = i + 1 < schedule_.size() ? schedule_[i + 1].second : next_major();
      std::string condition = guard(present, schedule_[i].second, until);
      if (!condition.empty()) trampoline.stages.push_back({schedule_[i].first, condition});
    }
    trampoline.forwards = guard(present, schedule_.front().second, removal());
  }

  ir::Release next_major() const { return {context_.plan.major + 1, 0}; }
  ir::Release removal() const {
    return common_.removed.empty() ? next_major() : schedule_.back().second;
  }

  // So that no later edit of the spec can break a program whose toolkit stays as it is.
  void promise(Releases usable, const Trampoline& trampoline) {
    for (const auto release : context_.inputs.history.releases) {
      const bool has_started = schedule_.empty() || schedule_.front().second <= release;
      if (usable[static_cast<std::size_t>(release.minor)] && has_started && release < removal()) {
        context_.published.signatures.insert(trampoline.name + " forwards in " + release.text());
      }
    }
  }

  Context& context_;
  Schedule schedule_;
  Trampoline common_;
};

}  // namespace

void plan_trampolines(Context& context, const Node& spec) {
  spec.check_format(format);
  spec.allow({"format", "trampolines"});
  std::set<std::string> seen;
  for (const auto& entry : spec["trampolines"].items()) {
    entry.allow({"reason", "deprecated", "notice", "removed", "forward", "parameters"});
    spec::require_reason(entry);
    Planner planner(context, entry);
    for (const auto& [c_name, target] : entry["forward"].members()) {
      if (!is_identifier(c_name) || c_name == target.identifier()) {
        target.fail("expected the old function's C name, and then that of its replacement");
      }
      if (!seen.insert(c_name).second) target.fail(c_name + " has a trampoline already; drop one");
      planner.plan(c_name, target);
    }
  }
}

}  // namespace cubind::plan
