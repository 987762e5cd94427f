// Specs and templates as people type them, and mistype them.
#include <gmock/gmock.h>

#include "support/text.hpp"
#include "support/widgets.hpp"

namespace typed_files_test {

using support::succeeds;
using testing::HasSubstr;

std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

void expect_refusal(const Widgets& widgets, const std::string& options,
                    const std::string& message) {
  const auto ran = widgets.generate(options);
  EXPECT_EQ(ran.exit_code, 2) << message;
  EXPECT_THAT(ran.output, HasSubstr(message));
  EXPECT_FALSE(widgets.has("out"));
}

TEST(TypedFiles, AByteOrderMarkCrlfCommentsAndSpacingChangeNothing) {
  const Widgets widgets;
  widgets.write("mine/tree/{library}.txt.inja",
                "%% for e in library.enums\n<$ e.name $>\n%% endfor\n");
  ASSERT_TRUE(succeeds(widgets.generate("--templates mine && mv out plain")));
  widgets.edit("spec.json", "\"headers\"", "// one\n\t/* two */ \"headers\"");
  widgets.edit("spec.json", "query count=count", " query\\tcount = count ");
  widgets.edit("mine/tree/{library}.txt.inja", "<$ e.name $>", "<$e.name   $>");
  for (const char* name : {"spec.json", "mine/tree/{library}.txt.inja"}) {
    widgets.write(name, "\xEF\xBB\xBF" + cubind::replace_all(widgets.read(name), "\n", "\r\n"));
  }
  EXPECT_TRUE(succeeds(widgets.generate("--templates mine && diff -r plain out")));
}

TEST(TypedFiles, AMistakeInASpecNamesItsLineAndTheNearestWord) {
  const char* const mistakes[][3] = {
      {R"("prefix")", R"("prefx")", R"(spec.json:4: unknown key "prefx"; did you mean "prefix"?)"},
      {R"(["widgets.h"])", R"("widgets.h")", R"(spec.json:3: "headers" must be an array)"},
      {R"("wg",)", R"("wg")", "spec.json:5: not valid JSON"},
      {R"("prefix")", R"("library": "x", "prefix")",
       R"(spec.json:4: the key "library" stands twice)"},
      {R"("library")", R"("format": 2, "library")", "spec.json:2: format 2 is newer"},
      {"query count", "qeury count",
       R"(spec.json:13: unknown role in "qeury count=count"; did you mean "query"?)"},
      {"count=count", "cuont=count", R"(did you mean "count="?)"},
      {R"("reason": "Busy is an answer.", )", "", R"(spec.json:17: the key "reason" is missing)"},
      {"WG_SUCCESS", "WG_SUCESS", R"(did you mean "WG_SUCCESS")"},
      {"WG_ERROR_BUSY", "WG_ERROR_BSUY",
       R"(spec.json:17: the headers have no "WG_ERROR_BSUY"; did you mean "WG_ERROR_BUSY")"},
      {R"("wgResult")", R"("wgResolt")", R"(did you mean "wgResult")"},
      {R"("wg")", R"("wh")", R"(no function starts with "wh")"},
      {"{major}", "{mayor}", "spec.json:6: unknown placeholder"},
      // None of these may reach a path, a literal or code.
      {R"("library": "widgets")", R"("library": "../widgets")", "must be a C identifier"},
      {"libwidgets.so", R"(lib\"); evil(\")", "is no plain file name"},
      {"libwidgets.so", "./libwidgets.so", "would be looked up from the current folder"},
      {"count=count", "count=count;evil()", "needs a name, or arithmetic"},
  };
  for (const auto& [from, to, message] : mistakes) {
    const Widgets widgets;
    widgets.edit("spec.json", from, to);
    expect_refusal(widgets, "", message);
  }
}

TEST(TypedFiles, AStatusKeyThatNamesNothingIsReported) {
  const Widgets widgets;
  widgets.edit("spec.json", R"("success")",
               R"("describe": "wgErrorString", "refused": "WG_BUSY", "success")");
  const auto ran = widgets.generate("--strict");
  EXPECT_THAT(ran.output, HasSubstr(R"(did you mean "wgGetErrorString"?)"));
  EXPECT_THAT(ran.output, HasSubstr(R"(WG_BUSY is the spec's "refused")"));
}

TEST(TypedFiles, AMistakeInATemplateNamesItsLine) {
  const std::string mistakes[][2] = {
      {"\n<$ library.nmae $>",
       R"(.inja:2: variable 'library.nmae' not found; did you mean "name"?)"},
      {"\n\n<% if true %>", ".inja:3: unmatched if"},
      {"\n<$ library.name + 1 $>", ".inja:2: a value does not fit its use"},
      {repeated("<% if true %>", 50000), ".inja:1: blocks are nested deeper than the limit"},
      {"<$ " + repeated("(", 500000), ".inja:1: this tag is longer than the limit"},
      {"%% for i in range(2000000000)\n%% endfor\n", ".inja:1: range takes a number below"},
      {repeated("x", 2 << 20), "larger than the limit of 1 MiB"},
      {"%% for i in range(9999)\n" + repeated("x", 1 << 19) + "\n%% endfor\n",
       "more than the limit of 64 MiB"},
  };
  for (const auto& [text, message] : mistakes) {
    const Widgets widgets;
    widgets.write("mine/tree/{library}.txt.inja", text);
    expect_refusal(widgets, "--templates mine", message);
  }
}

TEST(TypedFiles, ASpecBeyondTheLimitsIsRefused) {
  const Widgets widgets;
  widgets.write("spec.json", repeated("[", 1000000));
  expect_refusal(widgets, "", "spec.json:1: nested deeper than the limit of 64");
  std::filesystem::resize_file(widgets / "spec.json", 65 << 20);
  expect_refusal(widgets, "", "larger than the limit of 64 MiB");
}

}  // namespace typed_files_test
