#include <gtest/gtest.h>

#include "ir/release_axis.hpp"

namespace cubind::ir {

const ReleaseAxis axis{"v.h", "V", {}, {{12, 0}, {12, 1}, {12, 4}, {12, 8}}};

TEST(ReleaseAxis, AGuardHoldsInExactlyItsReleases) {
  const Releases middle = axis.within({{12, 1}, {{12, 8}}});
  EXPECT_EQ(axis.guard(axis.all()), "1");
  EXPECT_EQ(axis.guard({}), "0");
  EXPECT_EQ(axis.guard(middle), "V >= 12010 && V < 12080");
  EXPECT_EQ(axis.guard(axis.all() & ~middle), "V < 12010 || V >= 12080");
  EXPECT_EQ(axis.guard(axis.within({{12, 4}, {}}), middle), "V >= 12040");
}

TEST(ReleaseAxis, AGuardFollowsTheLibrarysOwnEncoding) {
  const ReleaseAxis own{"w.h", "W", {10000, 100}, {{9, 0}, {9, 12}}};
  EXPECT_EQ(own.guard(own.within({{9, 12}, {}})), "W >= 91200");
  EXPECT_EQ(own.encoding.release(91203).text(), "9.12");
}

}  // namespace cubind::ir
