// Feeds one input to every reader that we wrote. Only ir::InputError may come out.
// fuzz_test.cpp calls this with seeded mutations; scripts/fuzz runs it under libFuzzer.
#include <cstdint>

#include "history/function_list.hpp"
#include "history/history.hpp"
#include "ir/error.hpp"
#include "ir/json.hpp"
#include "ir/type.hpp"
#include "plan/steps.hpp"
#include "render/layout.hpp"
#include "render/template_limits.hpp"

namespace fuzz_target {

using namespace cubind;

// One document holds all the inputs of planning, so that they can fit each other.
void plan_from(const ir::Node& root) {
  const auto spec = ir::read_library_spec(root["spec"]);
  plan::Annotations annotations;
  plan::read_annotations(root["spec"]["annotations"], annotations);
  const auto merged = history::merge({ir::read_library(root["ir"])});
  const auto stored = history::read_history(ir::Node::parse(history::to_json(merged), "stored"));
  const plan::Published none;
  plan::plan_library({spec, spec, stored, annotations, {}, none, none, none});
}

template <class Read>
void attempt(Read read) {
  try {
    read();
  } catch (const ir::InputError&) {  // NOLINT(bugprone-empty-catch): that is the right answer.
  }
}

}  // namespace fuzz_target

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace fuzz_target;
  const std::string text(data, data + size);
  attempt([&] { plan_from(ir::Node::parse(text, "fuzzed")); });
  attempt([&] { render::check_template_limits("fuzzed", text); });
  attempt([&] { history::parse_function_list(text, "fuzzed"); });
  render::lay_out(text);
  ir::declare(text, "name");
  return 0;
}
