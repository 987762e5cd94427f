// From a small header to its expected output. CUBIND_BLESS=1 rewrites the expectation.
#include <gmock/gmock.h>

#include "support/widgets.hpp"

namespace widgets_test {

using support::succeeds;
using testing::HasSubstr;

TEST(Widgets, GiveTheExpectedOutputWhichCompiles) {
  const Widgets widgets;
  ASSERT_TRUE(succeeds(widgets.generate("--bundle")));
  const std::string made =
      widgets.read("out/ctk14/include/cubind/widgets/enums.hpp") + widgets.api();
  const auto expected = Widgets::cases() / "expected.hpp";
  if (std::getenv("CUBIND_BLESS") != nullptr) std::ofstream(expected) << made;
  EXPECT_EQ(made, support::read_file(expected));
  EXPECT_THAT(widgets.read("out/ctk14/docs/widgets/README.md"),
              HasSubstr("| wgPrint | a variadic"));
  EXPECT_TRUE(succeeds(widgets.run(
      "cat out/ctk14/src/widgets/*.cpp | c++ -xc++ - -std=c++17 -fsyntax-only -Wall -Wextra "
      "-Werror -I. "
      "-Itoolkit/include -Iout/ctk14/include -Iout/ctk14/src/widgets -Iout/runtime/core/include")));
}

TEST(Widgets, StrictFailsOnWhatIsUnsureAndPrintsTheLineToAdd) {
  const Widgets widgets;
  const auto ran = widgets.generate("--strict");
  EXPECT_EQ(ran.exit_code, 1);
  EXPECT_FALSE(widgets.has("out"));
  EXPECT_THAT(ran.output, HasSubstr(R"("roles": { "wgWidgetGetColor": { "color": "ROLE" } })"));
  EXPECT_THAT(ran.output,
              HasSubstr("wgWidgetDuplicate returns as borrowed what may be owned: copy"));
}

TEST(Widgets, AnAnnotationThatNoLongerFitsIsReportedAndNotApplied) {
  const Widgets widgets;
  widgets.edit("widgets.h", "wgWidget* widgets, size_t* count", "wgWidget* widgets, size_t count");
  widgets.edit("widgets.h", "wgResult wgWidgetPoll(wgWidget widget);", "");
  const auto ran = widgets.generate();
  EXPECT_TRUE(succeeds(ran));
  EXPECT_THAT(ran.output, HasSubstr("wgWidgetList does not fit the annotation at spec.json:13"));
  EXPECT_THAT(ran.output, HasSubstr("wgWidgetPoll is not in CUDA 14"));
  EXPECT_THAT(widgets.api(), HasSubstr("void widget_list(wgWidget* widgets, size_t count);"));
}

TEST(Widgets, ARenameOrAPrefixOfNothingIsReported) {
  const Widgets widgets;
  widgets.edit(
      "spec.json", R"("functions")",
      R"("names": [{"reason": "r", "rename": {"wgAbsent": "x"}, "prefixes": {"wgGone": "WG"}}], "functions")");
  const auto ran = widgets.generate("--strict");
  EXPECT_THAT(ran.output, HasSubstr("wgAbsent is not in CUDA 14"));
  EXPECT_THAT(ran.output, HasSubstr("wgGone is not in CUDA 14"));
}

TEST(Widgets, ACollisionStopsGenerationAndKeepsTheEarlierOutput) {
  const Widgets widgets;
  ASSERT_TRUE(succeeds(widgets.generate()));
  const std::string before = widgets.api();
  widgets.edit("widgets.h", "WG_SIZE_MAX", "WG_SIZE_MAX, WG_SIZE_Max");
  const auto ran = widgets.generate();
  EXPECT_EQ(ran.exit_code, 2);
  EXPECT_THAT(ran.output, HasSubstr("would both be named widgets::size::max"));
  EXPECT_EQ(widgets.api(), before);
}

// The library as one of cubind's own, with a history and published names.
class Releases : public Widgets {
 public:
  Releases() {
    edit("spec.json", R"("prefix")",
         R"("version": {"header": "cuda.h", "macro": "CUDA_VERSION"}, "prefix")");
    EXPECT_TRUE(succeeds(
        run("mkdir -p data/specs/libraries && cp spec.json data/specs/libraries && mv widgets.h "
            "toolkit/include &&"
            "cp \"$SOURCE/specs/words.json\" data/specs && ln -s \"$SOURCE/templates\" data")));
    EXPECT_TRUE(succeeds(update(14000)));
  }

  support::Ran update(int version) const {
    write("toolkit/include/cuda.h", "#define CUDA_VERSION " + std::to_string(version) + "\n");
    return run("CUBIND_DATA=data cubind update --toolkit toolkit");
  }
};

TEST(Published, ANewEnumeratorIsGuardedAndRenamesNoSibling) {
  const Releases releases;
  releases.edit("toolkit/include/widgets.h", "WG_SIZE_MAX", "WG_SIZE_MAX, WG_ODD_ONE");
  ASSERT_TRUE(succeeds(releases.update(14010)));
  EXPECT_THAT(
      releases.read("data/generated/ctk14/include/cubind/widgets/enums.hpp"),
      HasSubstr(
          "  max = WG_SIZE_MAX,\n#if CUDA_VERSION >= 14010\n  odd_one = WG_ODD_ONE,\n#endif"));
}

TEST(Published, ARespeltParameterRenamesNoMember) {
  const Releases releases;
  releases.edit("toolkit/include/widgets.h", "int* major", "int* first");
  ASSERT_TRUE(succeeds(releases.update(14010)));
  EXPECT_THAT(releases.read("data/generated/ctk14/include/cubind/widgets/api/other.hpp"),
              HasSubstr("struct get_version_result {\n  int major;"));
}

TEST(Published, GenerationStopsIfANameOrASignatureWouldChange) {
  const Releases releases;
  releases.write("data/specs/annotations/widgets/later.json", R"({
    "names": [{"reason": "r", "rename": {"wgWidgetReset": "restart"}}],
    "functions": [{"reason": "r", "roles": {"wgWidgetSetDepth": {"depth": "in"}}}]})");
  const auto ran = releases.update(14010);
  EXPECT_EQ(ran.exit_code, 2);
  EXPECT_THAT(ran.output,
              HasSubstr("wgWidgetReset is published as widget_reset, and would become restart"));
  EXPECT_THAT(ran.output, HasSubstr("`widget_set_depth(widgets::widget, int*)` is published"));
  EXPECT_THAT(releases.read("data/specs/ir/ctk14/widgets.json"),
              HasSubstr(R"("releases": ["14.0"])"));
}

}  // namespace widgets_test
