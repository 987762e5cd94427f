// Feeds one input to every reader that we wrote. Only InputError may come out.
// fuzz_test.cpp calls this with seeded mutations; scripts/fuzz runs it under libFuzzer.
#include <cstdint>
#include <nlohmann/json.hpp>

#include "history/history.hpp"
#include "ir/format.hpp"
#include "ir/type.hpp"
#include "plan/plan.hpp"
#include "render/layout.hpp"
#include "render/template.hpp"
#include "spec/function_list.hpp"
#include "support/error.hpp"

namespace fuzz_target {

using namespace cubind;

// One document holds all the inputs of planning, so that they can fit each other.
plan::Library plan_from(const std::string& text) {
  const auto root = Node::parse(text, "fuzzed");
  spec::LibrarySource source{.spec = spec::read_library_spec(root["spec"])};
  spec::read_annotations(root["spec"]["annotations"], source.annotations);
  const auto merged = history::merge({ir::read_library(root["ir"])});
  source.history = std::make_shared<history::History>(
      history::read_history(Node::parse(history::to_json(merged), "stored")));
  source.axis = {"version.h", "VERSION", {}, merged.releases};
  return plan::plan_libraries({source}).at(0);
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
  attempt([&] {
    const render::Template itself("fuzzed", text);
    itself.expand(render::Data::of(nlohmann::json{{"list", {1, "two"}}}),
                  [&](const std::string&) { return &itself; });
  });
  const spec::Vocabulary vocabulary{{"wg"}, [](const std::string& word) {
                                      return word.size() % 2 == 0 ? spec::Meaning::none
                                                                  : spec::Meaning::function;
                                    }};
  attempt([&] { spec::parse_function_list(text, "fuzzed", vocabulary); });
  render::lay_out(text);
  ir::Type::parse(text).declare("name");
  return 0;
}
