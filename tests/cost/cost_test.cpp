#include <gmock/gmock.h>

#include "support/shell.hpp"

namespace {

using support::quote;
using support::run;
using testing::HasSubstr;

TEST(Cost, FiveFunctionsResolveFiveSymbolsAndThenCostNothing) {
  // One more lookup opens the library, and one asks whether it is the mock.
  EXPECT_EQ(run("LD_LIBRARY_PATH=" + quote(NULL_DRIVER) + " " + quote(HERE "/warm_calls")).output,
            "cubind_stand_in_has cuInit cuCtxGetCurrent cuDeviceGetAttribute cuFuncGetAttribute "
            "cuLaunchKernelEx \nfirst: allocated yes, 7 lookups, 0 locks\n"
            "\nwarm: allocated no, 0 lookups, 0 locks\n");
}

TEST(Cost, FiveFunctionsAddUnderFiftyKilobytes) {
  const auto growth =
      std::filesystem::file_size(HERE "/five_calls") - std::filesystem::file_size(HERE "/no_calls");
  std::printf("five functions add %ju bytes\n", growth);
  EXPECT_GT(growth, 0U);
  EXPECT_LT(growth, 50'000U);
}

TEST(Cost, NoStaticInitialiserRuns) {
  const auto sections = run("readelf -SW " ARCHIVES " " + quote(STREAM_CODE));
  ASSERT_THAT(sections.output, HasSubstr(".text"));
  EXPECT_EQ(sections.output.find(".init_array"), std::string::npos);
}

TEST(Cost, TheStreamProtocolIsTheSameInstructionsAsAHandle) {
  const auto instructions = [](const std::string& function) {
    return run("objdump -dr -j .text." + function + " " + quote(STREAM_CODE) + " | sed 's/" +
               function + "/f/g'")
        .output;
  };
  EXPECT_THAT(instructions("with_handle"), HasSubstr("stream_synchronize"));
  EXPECT_EQ(instructions("with_protocol"), instructions("with_handle"));
}

}  // namespace
