#include <gmock/gmock.h>

#include <random>
#include <set>

#include "plan/plan.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "support/widgets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace fuzz_target {
cubind::plan::Library plan_from(const std::string& text);
}

namespace fuzz_test {

// Every function is wrapped, or left out with a reason; and each argument has found a role.
testing::AssertionResult is_whole(const cubind::plan::Library& plan) {
  std::set<std::string> wrapped;
  for (const auto& group : plan.groups) {
    for (const auto& wrapper : group.wrappers) {
      wrapped.insert(wrapper.c_name);
      for (const auto& slot : wrapper.slots) {
        if (slot.is<cubind::plan::Open>()) return testing::AssertionFailure() << wrapper.c_name;
      }
    }
  }
  for (const auto& function : plan.functions) {
    if (!wrapped.contains(function.c_name)) return testing::AssertionFailure() << function.c_name;
  }
  return testing::AssertionResult(!wrapped.empty());
}

TEST(Fuzz, MutatedInputsAreReadOrRefused) {
  const Widgets widgets;
  ASSERT_TRUE(support::succeeds(
      widgets.run("cubind parse --toolkit toolkit --spec spec.json --library widgets --out ir")));
  const std::string seed = "{\"spec\": " + widgets.read("spec.json") +
                           ", \"ir\": " + widgets.read("ir/widgets.json") + "}";
  if (const char* corpus = std::getenv("CUBIND_FUZZ_SEED_FILE")) std::ofstream(corpus) << seed;

  // Swapping strings keeps the JSON valid, and so reaches the planner; other damage tests the
  // reader.
  const auto pieces = cubind::split(seed, '"');
  std::mt19937 random(3);  // NOLINT(cert-msc51-cpp)
  const auto any_string = [&] { return 1 + 2 * (random() % (pieces.size() / 2)); };
  int planned = 0;
  for (int round = 0; round < 1500; ++round) {
    auto mutated = pieces;
    mutated[any_string()] = round % 16 == 1 ? "" : pieces[any_string()];
    std::string text = cubind::join(mutated, "\"");
    if (round % 4 == 0) text[random() % text.size()] = static_cast<char>(random());
    ASSERT_NO_THROW(
        LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(text.data()), text.size()))
        << text;
    try {
      ASSERT_TRUE(is_whole(fuzz_target::plan_from(text))) << text;
      ++planned;
    } catch (const cubind::InputError& refusal) {
      ASSERT_THAT(refusal.what(),
                  testing::ContainsRegex("^(fuzzed|stored):[0-9]+: |would both be named "));
    }
  }
  EXPECT_GE(planned, 400) << "too few rounds reach the planner to say anything of it";
}

}  // namespace fuzz_test
