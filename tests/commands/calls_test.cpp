// A command is a function: it takes its options and a console, and returns its exit code.
#include <gmock/gmock.h>

#include "commands/commands.hpp"
#include "support/shell.hpp"

namespace cubind::commands {

TEST(Commands, PrintToTheConsoleThatTheyAreGiven) {
  const support::Scratch scratch;
  scratch.write("list", "cuInit and other words\n");
  const Console console{std::fopen((scratch / "out.txt").c_str(), "w"),
                        std::fopen((scratch / "err.txt").c_str(), "w")};
  LoaderOptions options{
      .functions = scratch / "list", .major = "13", .out = scratch / "loader", .check = true};
  EXPECT_EQ(run_loader(options, console), exit_differences);
  EXPECT_EQ(run_show({.name = "nvrtcVersion", .libraries = {"nvrtc"}}, console), exit_done);
  scratch.write("list", "cuInit\n U cuCheck\n");
  EXPECT_EQ(run_loader(options, console), exit_differences);
  std::fclose(console.out);
  std::fclose(console.err);
  EXPECT_THAT(scratch.read("out.txt"), testing::ContainsRegex("differs: .*nvrtc::version_result"));
  EXPECT_THAT(scratch.read("err.txt"), testing::HasSubstr("cuCheck"));
}

}  // namespace cubind::commands
