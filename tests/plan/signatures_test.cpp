// The order of a wrapper's parameters, its defaults, its results, and what it promises.
#include "plan/small.hpp"

namespace cubind::plan {

TEST(Signatures, AnOptionalParameterGoesLastButBeforeTrailingReservedFlags) {
  const Small small("abStatus abDo(const abInfo* info, int width, int flags);",
                    R"("info": "in optional", "flags": "reserved")");
  EXPECT_EQ(small.signature(),
            "void (int width, cubind::optional_ref<const abInfo> info = {}, int flags = {})");
}

TEST(Signatures, OnlyTrailingParametersKeepTheirDefaults) {
  const Small small("abStatus abDo(int flags, int width, int depth = 2);",
                    R"("flags": "reserved")");
  EXPECT_EQ(small.signature(), "void (int flags, int width, int depth = 2)");
}

TEST(Signatures, ADefaultThatCannotStandIsReported) {
  EXPECT_THAT(
      Small("abStatus abDo(int width, int depth);", R"("width": "value default=1")").review(),
      testing::HasSubstr("no default for width"));
}

TEST(Signatures, SeveralResultsAreAStructWithTheirNames) {
  const Small small("int abSplit(int* pLow, int* high);",
                    R"("pLow": "out", "high": "out name=top")");
  EXPECT_EQ(small.signature(), "split_result ()");
  Words members;
  for (const auto& result : small.wrapper().results) members.push_back(result.member);
  EXPECT_THAT(members, testing::ElementsAre("low", "top", "returned"));
}

TEST(Signatures, NotReadyGivesABoolAndGoesWithNoOtherResult) {
  const char* busy = R"("not_ready": "AB_BUSY",)";
  EXPECT_EQ(Small("abStatus abPoll(abThing thing);", "", busy).signature(),
            "bool (ab::thing thing)");
  EXPECT_THAT(Small("abStatus abGetWidth(int* width);", "", busy).review(),
              testing::HasSubstr("nothing but a status"));
}

TEST(Signatures, EveryCallThatDefaultsAllowIsPromised) {
  const Small small("abStatus abGetWidth(int* width, const char* unit, int depth = 2);");
  EXPECT_THAT(small.plan.published.signatures,
              testing::IsSupersetOf({"get_width(string const char*, int) -> out int",
                                     "get_width(string const char*) -> out int"}));
}

}  // namespace cubind::plan
