// An installed copy: its command, its CMake package and its pkg-config files, after it has moved.
#include "consume/consumer.hpp"

namespace consume {
namespace {

class Installed : public testing::Test, public Consumer {
 protected:
  void SetUp() override {
    ASSERT_TRUE(succeeds(shell(quote(CMAKE) + " --install " + quote(CUBIND_BINARY_DIR) +
                               " --prefix first; mv first 'the prefix'")));
  }

  std::string on_prefix_path() const {
    return "-DCMAKE_PREFIX_PATH=" + quote(*this / "the prefix");
  }
};

TEST_F(Installed, NoTextNamesTheCheckoutOrTheFirstPrefix) {
  EXPECT_EQ(shell(R"(grep -rlF -e "$SOURCE/" -e "$PWD" 'the prefix'/share)").output, "");
}

TEST_F(Installed, AnArchiveHoldsTheSameFilesAndItsCommandRuns) {
  const auto ran = shell(quote(CPACK) + " --config " + quote(CUBIND_BINARY_DIR) +
                         R"(/CPackConfig.cmake -B "$PWD/packed" >log
                         tar xf packed/cubind-*.tar.gz
                         diff -r cubind-*/share 'the prefix'/share
                         cubind-*/bin/cubind --version)");
  EXPECT_EQ(ran.output, "cubind " VERSION "\n");
}

TEST_F(Installed, TheCommandMakesABundleFromItsOwnDataThatStandsAlone) {
  // The checkout is still there, so marks show which copy was read.
  ASSERT_TRUE(succeeds(shell(R"(
      echo '// installed' >>'the prefix'/share/cubind/templates/tree/include/cubind/toolkit.hpp.inja
      echo '// installed' >>'the prefix'/share/cubind/runtime/core/src/error.cpp
      ln -s 'the prefix'/bin/cubind link
      ./link generate --toolkit "$TOOLKITS/13.0" --library nvrtc --bundle --out made
      rm -r 'the prefix'
      mv made 'a [bundle]')")));
  EXPECT_THAT(read("a [bundle]/ctk13/include/cubind/toolkit.hpp"), HasSubstr("// installed"));
  EXPECT_THAT(read("a [bundle]/runtime/core/src/error.cpp"), HasSubstr("// installed"));

  ASSERT_TRUE(succeeds(build("vendored", R"(-DFOLDER="$PWD/a [bundle]" -DCUBIND_LINK_DIRECTLY=ON \
                                            -DCUBIND_CUDA_INCLUDE_DIR="$TOOLKITS/13.0/include")")));
  EXPECT_EQ(shell("vendored/program").output, "ctk13 compiled with NVRTC 13\n");
  EXPECT_THAT(shell("nm -u vendored/program").output, HasSubstr("nvrtcCompileProgram"));
}

TEST_F(Installed, UpdateLeavesThePrefixAloneAndSaysWhatToDo) {
  const auto ran =
      shell(R"(touch mark; 'the prefix'/bin/cubind update --toolkit "$TOOLKITS/11.8")");
  EXPECT_EQ(ran.exit_code, 2);
  EXPECT_THAT(ran.output, HasSubstr("belong to an installation. Set CUBIND_DATA to a checkout"));
  EXPECT_EQ(shell("find 'the prefix' -newer mark").output, "");
}

TEST_F(Installed, FindPackageBuildsAConsumerWhoseExportedLibraryServesAThirdProject) {
  const auto built = build("package", on_prefix_path() + R"( -DHEADERS="$TOOLKITS/12.9/include")");
  ASSERT_TRUE(succeeds(built));
  EXPECT_THAT(built.output, HasSubstr("cubind " VERSION));
  EXPECT_THAT(read("package/other/libmy_loader.a"), HasSubstr("cuMemAlloc_v2"));
  EXPECT_EQ(shell("package/other/program").output, "ctk12 compiled with NVRTC 12\n");

  ASSERT_TRUE(succeeds(shell(R"("$CMAKE" --install package --prefix middle; rm -r package)")));
  EXPECT_EQ(shell("find middle -ipath '*cubind*'").output, "");
  ASSERT_TRUE(succeeds(build("downstream", on_prefix_path() + R"( \
      -Dmiddle_DIR="$PWD/middle/share/cmake/middle" \
      -DCUBIND_CUDA_INCLUDE_DIR="$TOOLKITS/12.9/include")")));
  EXPECT_EQ(shell("downstream/program").output, "ctk12 compiled with NVRTC 12\n");
}

TEST_F(Installed, FindPackageSaysWhyItFails) {
  const std::string bare = on_prefix_path();
  const std::string headers = bare + R"( -DCUBIND_CUDA_INCLUDE_DIR="$TOOLKITS/12.0/include")";
  EXPECT_TRUE(fails_with(configure("find_package(cubind REQUIRED)", bare),
                         "no CUDA toolkit was found. Set CUDAToolkit_ROOT"));
  EXPECT_TRUE(fails_with(configure("find_package(cubind REQUIRED COMPONENTS drivr)", headers),
                         "no component 'drivr'"));
  EXPECT_TRUE(
      fails_with(configure("find_package(cubind 999 REQUIRED)", headers), "version: " VERSION));
  EXPECT_TRUE(succeeds(configure("find_package(cubind " VERSION " EXACT REQUIRED)", headers)));
}

TEST_F(Installed, WithoutAToolkitThePackageIsOptionalAndTheCommandIsStillThere) {
  EXPECT_THAT(configure(R"(find_package(cubind QUIET)
                           message("libraries ${cubind_FOUND}")
                           find_package(cubind REQUIRED COMPONENTS generator)
                           get_target_property(command cubind::cubind LOCATION)
                           message("${command}"))",
                        on_prefix_path())
                  .output,
              HasSubstr("libraries 0 " + (*this / "the prefix/bin/cubind").string()));
}

TEST_F(Installed, PkgConfigGivesAllThatAConsumerCompilesAndLinks) {
  const std::string path = R"(export PKG_CONFIG_PATH="$PWD/moved/share/pkgconfig"; )";
  const auto ran = shell("mv 'the prefix' moved; " + path + R"sh(
      "$CXX" -std=c++17 -I"$TOOLKITS/13.0/include" "$DATA/main.cpp" "$DATA/compile.cpp" \
        $(pkg-config --variable=sources cubind-core) \
        $(pkg-config --variable=sources cubind-nvrtc-13) \
        $(pkg-config --cflags --libs cubind-nvrtc-13) -o program
      LD_LIBRARY_PATH="$TOOLKITS/13.0/lib" ./program)sh");
  EXPECT_EQ(ran.output, "ctk13 compiled with NVRTC 13\n");
  EXPECT_THAT(shell(path + "pkg-config --libs cubind-runtime-12").output, HasSubstr("-lcudart"));
  EXPECT_THAT(shell(path + "pkg-config --print-requires cubind-gl-12").output,
              HasSubstr("cubind-driver-12"));
  EXPECT_EQ(shell(path + "pkg-config --modversion cubind-driver-13").output, VERSION "\n");
}

TEST(Help, EveryCommandHasAnExampleThatUsesItsOwnOptions) {
  const Consumer folder;
  std::istringstream commands(
      folder.shell(R"(cubind --help | sed -n '/^subcommands:/I,/^$/s/^  \([a-z-]\+\) .*/\1/p')")
          .output);
  int count = 0;
  for (std::string command; commands >> command; ++count) {
    const auto help = folder.shell("cubind " + command + " --help");
    EXPECT_TRUE(succeeds(help));
    const auto start = help.output.find("Example");
    ASSERT_NE(start, std::string::npos) << command;
    EXPECT_THAT(help.output.substr(start), HasSubstr("cubind " + command + " "));
    std::istringstream example(help.output.substr(start));
    for (std::string word; example >> word;) {
      if (word.rfind("--", 0) != 0) continue;
      EXPECT_THAT(help.output.substr(0, start), HasSubstr(word + " ")) << command;
    }
  }
  EXPECT_GE(count, 3);
}

}  // namespace
}  // namespace consume
