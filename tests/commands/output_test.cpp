// Nothing is lost: not to a stale file's removal, a full disk, a kill or a second run.
#include <gmock/gmock.h>

#include "support/error.hpp"
#include "support/output.hpp"
#include "support/shell.hpp"

namespace output_test {

using support::Scratch;
using support::succeeds;
using testing::HasSubstr;

std::size_t write(const Scratch& scratch, cubind::Files files) {
  return cubind::write_outputs({{scratch / "out", std::move(files), true}}).size();
}

TEST(Output, WritesOnlyWhatChanged) {
  const Scratch scratch;
  write(scratch, {{"a", "1"}, {"sub/b", "2"}});
  const auto before = std::filesystem::file_time_type::clock::now() - std::chrono::hours(1);
  std::filesystem::last_write_time(scratch / "out/a", before);
  const auto stamp = std::filesystem::last_write_time(scratch / "out/a");
  EXPECT_EQ(write(scratch, {{"a", "1"}, {"sub/b", "3"}}), 1U);
  EXPECT_EQ(std::filesystem::last_write_time(scratch / "out/a"), stamp);
  EXPECT_EQ(scratch.read("out/sub/b"), "3");
}

TEST(Output, RemovesItsOwnStaleFilesAndNeverAUsers) {
  const Scratch scratch;
  write(scratch, {{"old/a", "1"}, {"shared/b", "2"}});
  scratch.write("out/shared/mine", "mine");
  write(scratch, {{"c", "3"}});
  EXPECT_FALSE(scratch.has("out/old"));
  EXPECT_FALSE(scratch.has("out/shared/b"));
  EXPECT_THROW(write(scratch, {{"c", "4"}, {"shared/mine", "ours"}}), cubind::InputError);
  EXPECT_EQ(scratch.read("out/shared/mine"), "mine");
  EXPECT_EQ(scratch.read("out/c"), "3");
}

TEST(Output, NoNameReachesOutsideItsFolder) {
  const Scratch scratch;
  scratch.write("elsewhere/precious", "kept");
  write(scratch, {{"a", "1"}});
  std::filesystem::create_directory_symlink(scratch / "elsewhere", scratch / "out/link");
  for (const std::string& name :
       {std::string("../elsewhere/precious"), std::string("link/precious"),
        (scratch / "elsewhere/precious").string()}) {
    EXPECT_THROW(write(scratch, {{name, "lost"}}), cubind::InputError) << name;
    scratch.write("out/.cubind-files", name + "\n");
    EXPECT_THROW(write(scratch, {}), cubind::InputError) << name;
    scratch.write("out/.cubind-files", "a\n");
  }
  EXPECT_EQ(scratch.read("elsewhere/precious"), "kept");
}

// Two outputs that differ in most of their files.
constexpr const char* old_run = "cubind generate --library nvfatbin --out ";
constexpr const char* new_run = "cubind generate --library nvrtc --out ";

TEST(Output, AFullDiskLeavesTheEarlierOutputWhole) {
  const Scratch scratch;
  ASSERT_TRUE(succeeds(scratch.run(std::string(old_run) + "out && cp -R out before")));
  const auto ran = scratch.run(std::string("ulimit -f 8; ") + new_run + "out");
  EXPECT_EQ(ran.exit_code, 2);
  EXPECT_THAT(ran.output, HasSubstr("nothing was changed"));
  EXPECT_TRUE(succeeds(scratch.run("diff -r before out")));
}

TEST(Output, TheNextRunMendsWhatAKillLeft) {
  const Scratch scratch;
  // Kills the process at its nth rename.
  scratch.write("kill.c",
                "#include <fcntl.h>\n#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
                "int rename(const char* from, const char* to) {\n"
                "  static int count;\n"
                "  if (++count == atoi(getenv(\"NTH\"))) raise(SIGKILL);\n"
                "  return renameat(AT_FDCWD, from, AT_FDCWD, to);\n}\n");
  ASSERT_TRUE(succeeds(scratch.run(std::string("cc -shared -fPIC kill.c -o kill.so && ") + old_run +
                                   "old && " + new_run + "new")));
  for (const char* nth : {"1", "2", "12", "35"}) {
    for (const bool back : {true, false}) {
      EXPECT_EQ(scratch
                    .run(std::string("rm -rf out; cp -R old out; LD_PRELOAD=$PWD/kill.so NTH=") +
                         nth + " " + new_run + "out")
                    .exit_code,
                128 + SIGKILL);
      EXPECT_TRUE(succeeds(scratch.run(std::string(back ? old_run : new_run) +
                                       "out && diff -r out " + (back ? "old" : "new"))))
          << nth;
    }
  }
}

TEST(Output, TwoRunsAtOnceLeaveOneOfTheirResults) {
  const Scratch scratch;
  ASSERT_TRUE(succeeds(scratch.run(std::string(old_run) + "old && " + new_run + "new")));
  for (int round = 0; round < 5; ++round) {
    EXPECT_TRUE(succeeds(scratch.run(std::string(old_run) + "out & " + new_run +
                                     "out && wait $! && (diff -r out old || diff -r out new)")));
  }
}

TEST(Output, CheckWritesNothingAndNamesWhatDiffers) {
  const Scratch scratch;
  EXPECT_EQ(scratch.run(std::string(new_run) + "out --check").exit_code, 1);
  EXPECT_FALSE(scratch.has("out"));
  ASSERT_TRUE(succeeds(scratch.run(std::string(new_run) + "out && " + new_run + "out --check")));
  scratch.write("out/ctk12/include/cubind/nvrtc.hpp", "edited");
  const auto ran = scratch.run(std::string(new_run) + "out --check");
  EXPECT_EQ(ran.exit_code, 1);
  EXPECT_THAT(ran.output,
              HasSubstr("differs: out/ctk12/include/cubind/nvrtc.hpp\nout is out of date"));
}

}  // namespace output_test
