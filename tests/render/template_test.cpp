#include "render/template.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/error.hpp"

namespace cubind::render {

std::string expand(const std::string& text, const std::string& part = "",
                   const Data& data = Data::of(nlohmann::json{{"list", {1, 2}}})) {
  const Template included("part.inja", part);
  return Template("main.inja", text).expand(data, [&](const std::string& name) {
    return name == "part" ? &included : nullptr;
  });
}

TEST(Include, OnALineOfItsOwnGivesWholeLines) {
  EXPECT_EQ(expand("a\n%% include \"part\"\nd\n", "b\nc\n"), "a\nb\nc\nd\n");
  EXPECT_EQ(expand("a\n%% include \"part\"\nd\n", ""), "a\nd\n");
}

TEST(Include, WithinALineLosesItsLineEnd) {
  EXPECT_EQ(expand("f(<% for x in list %><% include \"part\" %><$ loop.comma $><% endfor %>)",
                   "g(<$ x $>)\n"),
            "f(g(1), g(2))");
}

TEST(Include, AloneOnAnIndentedLineIsIndentedOrGone) {
  EXPECT_EQ(expand("{\n  <% include \"part\" %>\n}\n", "a\n  b\n"), "{\n  a\n    b\n}\n");
  EXPECT_EQ(expand("{\n  <% include \"part\" %>\n}\n", ""), "{\n}\n");
  EXPECT_EQ(expand("  <% include \"part\" %>a\n", ""), "  a\n");
}

TEST(Include, KeepsItsVariablesToItself) {
  EXPECT_EQ(expand("<% set x = 1 %><% include \"part\" %><$ x $>", "<$ x $><% set x = 2 %><$ x $>"),
            "121");
}

TEST(Include, NamesTheFileAndLineOfAMistake) {
  const auto fails_with = [](const char* message) {
    return testing::ThrowsMessage<InputError>(testing::HasSubstr(message));
  };
  EXPECT_THAT([] { expand("\n%% include \"other\"\n"); },
              fails_with("main.inja:2: there is no other.inja"));
  EXPECT_THAT([] { expand("%% include \"part\"\n", "\n\n<$ lsit $>"); },
              fails_with("part.inja:3: variable"));
  EXPECT_THAT([] { expand("%% include \"part\"\n", "%% include \"part\"\n"); },
              fails_with("nested deeper"));
}

struct Counted {
  int* computations;
};

void describe(const Counted& counted, Keys& key) {
  key("cheap", "text");
  key("dear", [&] {
    return std::vector{std::string(40, 'x'), std::to_string(++*counted.computations)};
  });
}

TEST(Data, ComputesAKeyOnlyWhenATemplateAsksForIt) {
  int computations = 0;
  const Data data = Data::of(Counted{&computations});
  EXPECT_EQ(expand("<$ cheap $>", "", data), "text");
  EXPECT_EQ(computations, 0);
  EXPECT_EQ(expand("<% set kept = dear.1 %><$ dear.1 $><$ kept $>", "", data), "21");
}

}  // namespace cubind::render
