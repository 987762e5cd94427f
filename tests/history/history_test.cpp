#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "history/history.hpp"

namespace history_test {

namespace ir = cubind::ir;
namespace history = cubind::history;

// Few names and few forms, so that declarations stay, change, go and come back.
ir::Library random_release(std::mt19937& random, int minor) {
  ir::Library library{.library = "widgets", .release = {12, minor}};
  for (const char* name : {"a", "b", "c", "d"}) {
    const auto form = static_cast<int>(random() % 3);
    if (random() % 4 != 0) {
      library.functions.push_back(
          {.name = name, .symbol = name, .abi_version = form, .returns = ir::builtin::int_type});
    }
    if (random() % 4 != 0) library.enums.push_back({.name = name, .enumerators = {{"x", form}}});
    if (random() % 2 != 0) library.skipped.push_back({std::string("\"") + name, "why"});
  }
  return library;
}

TEST(History, GivesBackEveryReleaseThatWasMergedInAnyOrder) {
  std::mt19937 random(2);  // NOLINT(cert-msc51-cpp)
  for (int round = 0; round < 200; ++round) {
    std::vector<ir::Library> releases;
    for (const int minor : {0, 1, 2, 4, 10}) releases.push_back(random_release(random, minor));
    const auto merged = history::merge(releases);
    const auto stored =
        history::read_history(cubind::Node::parse(history::to_json(merged), "history"));
    ASSERT_TRUE(stored == merged);

    std::shuffle(releases.begin(), releases.end(), random);
    // The first is a wrong patch of a release, which the right one replaces.
    auto folded = history::merge({random_release(random, 2)});
    for (const auto& release : releases) {
      ASSERT_TRUE(history::extract(stored, release.release) == release);
      folded = history::fold(folded, release);
    }
    ASSERT_TRUE(folded == merged);
  }
}

TEST(History, KeepsAnUnchangedDeclarationOnce) {
  const ir::Typedef same{"size", ir::builtin::int_type};
  const auto merged = history::merge({{.library = "l", .release = {12, 0}, .typedefs = {same}},
                                      {.library = "l", .release = {12, 1}, .typedefs = {same}},
                                      {.library = "l", .release = {12, 3}}});
  EXPECT_NE(history::to_json(merged).find("[\n    {\"name\": \"size\", \"since\": \"12.0\", "
                                          "\"until\": \"12.3\", \"type\": \"int\"}\n  ]"),
            std::string::npos);
}

}  // namespace history_test
