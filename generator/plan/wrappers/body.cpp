#include "plan/wrappers/body.hpp"

namespace cubind::plan {
namespace {

using Steps = std::vector<Step>;

Step statements(Phase phase) { return {.kind = Step::statements, .phase = phase}; }

void judge_status(const Wrapper& wrapper, bool is_probe, const std::string& tolerated,
                  Steps& steps) {
  if (!wrapper.not_ready.empty())
    steps.push_back({.kind = Step::answer_false, .status = wrapper.not_ready});
  steps.push_back({.kind = Step::check_status, .is_probe = is_probe, .status = tolerated});
}

void ask_for_length(const Wrapper& wrapper, const Probe& probe, Steps& steps) {
  const bool is_other = probe.function != wrapper.function;
  if (probe.returns_status) {
    steps.push_back({Step::call_for_status, true});
    judge_status(wrapper, true, probe.too_small, steps);
  } else {
    if (is_other) steps.push_back({Step::require, true});
    steps.push_back({Step::call, true});
  }
  // Libraries refuse the null pointer of an empty vector, so with nothing to fetch, nothing is.
  if (is_other && wrapper.results.size() == 1 &&
      wrapper.slots[wrapper.results[0].slot].is<roles::Query>()) {
    steps.push_back({.kind = Step::return_if_empty, .slot = probe.count});
  }
}

void fetch(const Wrapper& wrapper, Steps& steps) {
  const auto& probe = wrapper.probe;
  if (probe) steps.push_back(statements(Phase::resize));
  if (wrapper.returns_status) {
    steps.push_back({probe && probe->returns_status ? Step::call_again : Step::call_for_status});
    if (probe && !probe->too_small.empty()) {
      steps.push_back({.kind = Step::retry, .slot = probe->count, .status = probe->too_small});
    }
    judge_status(wrapper, false, "", steps);
  } else {
    steps.push_back({wrapper.returns_value() ? Step::call_for_value : Step::call});
  }
  steps.push_back(statements(Phase::finish));
  steps.push_back({Step::return_results});
}

}  // namespace

Steps plan_body(const Wrapper& wrapper) {
  Steps steps{{Step::check_values}, statements(Phase::count)};
  for (std::size_t slot = 0; slot < wrapper.slots.size(); ++slot) {
    if (wrapper.slots[slot].checks_length)
      steps.push_back({.kind = Step::check_length, .slot = slot});
  }
  steps.push_back(statements(Phase::local));
  if (!wrapper.returns_status) steps.push_back({Step::require});
  if (wrapper.probe) ask_for_length(wrapper, *wrapper.probe, steps);
  const bool may_grow = wrapper.probe && !wrapper.probe->too_small.empty();
  fetch(wrapper, may_grow ? steps.emplace_back(Step{Step::repeat}).steps : steps);
  return steps;
}

}  // namespace cubind::plan
