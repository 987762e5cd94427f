// Wrappers at work, against C functions written here.
#include "plan/small.hpp"

namespace cubind::plan {

TEST(Bodies, AListThatGrowsBetweenTwoCallsIsFetchedAgain) {
  const Small small("abStatus abList(int* items, int* n);",
                    R"("items": "query count=n too_small=AB_TOO_SMALL")");
  const char* list = R"(abStatus abList(int* items, int* n) {
    const int room = *n, size = *n = items == nullptr ? 1 : 40;
    if (room < size) return AB_TOO_SMALL;
    for (int i = 0; i < size; ++i) items[i] = i;
    return AB_SUCCESS;
  })";
  EXPECT_EQ(small.output_of(list, R"(std::printf("%d", ab::list().at(39));)"), "39");
}

}  // namespace cubind::plan
