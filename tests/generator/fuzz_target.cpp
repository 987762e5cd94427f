// Feeds one input to every reader that we wrote. Only InputError may come out.
// fuzz_test.cpp calls this with seeded mutations; scripts/fuzz runs it under libFuzzer.
#include <cstdint>
#include <nlohmann/json.hpp>

#include "history/history.hpp"
#include "ir/format.hpp"
#include "ir/type.hpp"
#include "plan/steps.hpp"
#include "render/layout.hpp"
#include "render/template.hpp"
#include "spec/function_list.hpp"
#include "support/error.hpp"

namespace fuzz_target {

using namespace cubind;

// One document holds all the inputs of planning, so that they can fit each other.
plan::Library plan_from(const std::string& text) {
  const auto root = Node::parse(text, "fuzzed");
  const auto spec = spec::read_library_spec(root["spec"]);
  spec::Annotations annotations;
  spec::read_annotations(root["spec"]["annotations"], annotations);
  const auto merged = history::merge({ir::read_library(root["ir"])});
  const auto stored = history::read_history(Node::parse(history::to_json(merged), "stored"));
  const spec::Published none;
  return plan::plan_library({spec, spec, stored, annotations, {}, none, none, none})->plan;
}

template <class Read>
void attempt(Read read) {
  try {
    read();
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): that is the right answer.
  }
}

}  // namespace fuzz_target

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace fuzz_target;
  const std::string text(data, data + size);
  attempt([&] { plan_from(text); });
  attempt([&] { render::Template("fuzzed", text).expand({{"list", {1, "two"}}}); });
  const spec::Vocabulary vocabulary{{"wg"}, [](const std::string& word) {
                                      return word.size() % 2 == 0 ? spec::Meaning::none
                                                                  : spec::Meaning::function;
                                    }};
  attempt([&] { spec::parse_function_list(text, "fuzzed", vocabulary); });
  render::lay_out(text);
  ir::declare(text, "name");
  return 0;
}
