#include <gtest/gtest.h>

#include <random>

#include "generator/widgets.hpp"
#include "ir/text.hpp"
#include "ir/type.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace fuzz_test {

TEST(Fuzz, AFunctionPointerThatIsNeverClosedIsStillDeclared) {
  EXPECT_EQ(cubind::ir::declare("int (*", "name"), "int (*name");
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
  const auto pieces = cubind::ir::split(seed, '"');
  std::mt19937 random(3);  // NOLINT(cert-msc51-cpp)
  const auto any_string = [&] { return 1 + 2 * (random() % (pieces.size() / 2)); };
  for (int round = 0; round < 1500; ++round) {
    auto mutated = pieces;
    mutated[any_string()] = round % 16 == 1 ? "" : pieces[any_string()];
    std::string text = cubind::ir::join(mutated, "\"");
    if (round % 4 == 0) text[random() % text.size()] = static_cast<char>(random());
    ASSERT_NO_THROW(
        LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(text.data()), text.size()))
        << text;
  }
}

}  // namespace fuzz_test
