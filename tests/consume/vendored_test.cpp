// cubind's sources inside a consumer's build: add_subdirectory and FetchContent.
#include "consume/consumer.hpp"

namespace consume {
namespace {

TEST(Vendored, FetchContentNeedsOnlyBareHeadersAndInstallsNothingOfOurs) {
  const Consumer folder;
  ASSERT_TRUE(succeeds(folder.shell(R"(
      mkdir -p repository 'bare headers'
      cp -RL "$TOOLKITS/12.0/include" 'bare headers'
      cd repository
      for part in CMakeLists.txt cmake generated generator runtime; do cp -R "$SOURCE/$part" .; done
      unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE
      export GIT_CONFIG_GLOBAL=/dev/null
      git init -q -b main
      git add .
      git -c user.name=test -c user.email=test@example.com commit -q -m sources)")));
  ASSERT_TRUE(succeeds(folder.build("vendored", R"(-DURL="file://$PWD/repository" \
      -DCUBIND_CUDA_INCLUDE_DIR="$PWD/bare headers/include" -DBUILD_SHARED_LIBS=ON \
      -DCMAKE_CXX_FLAGS='-fno-exceptions -fno-rtti')")));

  // Whatever is looked for leaves an entry in the cache, found or not.
  EXPECT_EQ(folder
                .shell("grep -iE '^[a-z_]*(libclang|fmt|json|inja|gtest|cli11|cudatoolkit)' "
                       "vendored/CMakeCache.txt")
                .output,
            "");
  EXPECT_THAT(folder.read("vendored/CMakeCache.txt"), HasSubstr("CMAKE_BUILD_TYPE:STRING=\n"));
  EXPECT_EQ(folder.shell(R"(LD_LIBRARY_PATH="$TOOLKITS/12.9/lib" vendored/program)").output,
            "ctk12 compiled with NVRTC 12\n");
  EXPECT_THAT(
      folder.shell("readelf -d vendored/program vendored/libmiddle.so | grep NEEDED").output,
      testing::AllOf(HasSubstr("libmiddle"), Not(HasSubstr("cubind")), Not(HasSubstr("nvrtc"))));
  EXPECT_EQ(
      folder.shell(R"("$CMAKE" --install vendored --prefix out >log; find out -type f)").output,
      "out/bin/program\n");
}

// One build for all that needs the driver and the runtime, since they are the dear ones.
TEST(Vendored, AFoundToolkitWithTheCudaLanguageLinkedDirectlyWithoutExceptions) {
  if (!std::filesystem::exists("/usr/local/cuda/bin/nvcc")) GTEST_SKIP() << "no /usr/local/cuda";
  const Consumer folder;
  ASSERT_TRUE(succeeds(folder.build("cuda", R"(-DFOLDER="$SOURCE" -DCUBIND_LINK_DIRECTLY=ON \
      -DCMAKE_CUDA_COMPILER=/usr/local/cuda/bin/nvcc -DCMAKE_CXX_FLAGS=-fno-exceptions)")));

  EXPECT_EQ(folder.shell("cuda/with_kernel").output, "one cudart\n");
  EXPECT_THAT(folder.shell("readelf -d cuda/with_kernel").output,
              testing::AllOf(HasSubstr("libc.so"), Not(HasSubstr("libcudart"))));

  const auto imports = folder.shell("nm -u cuda/with_driver").output;
  EXPECT_THAT(imports, HasSubstr(" cuMemGetInfo_v2\n"));
  EXPECT_THAT(imports, HasSubstr(" cuMemcpy_ptds\n"));
  // A function that nothing calls would keep the program from starting on an older driver.
  EXPECT_THAT(imports, Not(HasSubstr("cuGraph")));
  EXPECT_THAT(folder.shell("readelf -d cuda/with_driver").output,
              testing::AllOf(HasSubstr("[libcuda.so.1]"), Not(HasSubstr("stubs"))));
}

TEST(Vendored, AMistakeIsNamedWithItsCure) {
  const Consumer folder;
  const std::string add = "add_subdirectory([[" CUBIND_SOURCE_DIR "]] cubind)\n";
  const std::string good = R"(-DCUBIND_CUDA_INCLUDE_DIR="$TOOLKITS/13.0/include")";
  folder.write("lines/future/cuda.h", "#define CUDA_VERSION 99010\n");
  const auto says = [&](const std::string& lines, const std::string& options, const char* text) {
    EXPECT_TRUE(fails_with(folder.configure(add + lines, options), text));
  };
  says("", "",
       "no CUDA toolkit was found. Set CUDAToolkit_ROOT to one, or CUBIND_CUDA_INCLUDE_DIR");
  says("", R"(-DCUBIND_CUDA_INCLUDE_DIR="$TOOLKITS/13.0")", "to the folder that holds cuda.h");
  says("", R"(-DCUBIND_CUDA_INCLUDE_DIR="$PWD/lines/future")", "are of CUDA 99, and");
  says("", good + " -DCUBIND_CUDA_RUNTIME_LIBRARY=Statik", "Set it to Shared, Static or None");
  says("cubind_add_bindings(next INCLUDE_DIR future)", good, "--bundle --out FOLDER");
  says("cubind_add_bindings(next INCLUDE_DIR ${unset})", good, "INCLUDE_DIR names no folder");
  says("cubind_add_bindings(cubind)", good, "the prefix cubind is in use");
}

TEST(Vendored, OurFilesAreInstalledOnRequest) {
  const Consumer folder;
  ASSERT_TRUE(succeeds(folder.configure(
      "add_subdirectory([[" CUBIND_SOURCE_DIR "]] cubind)",
      R"(-DCUBIND_INSTALL=ON -DCUBIND_CUDA_INCLUDE_DIR="$TOOLKITS/13.0/include")")));
  ASSERT_TRUE(succeeds(folder.shell(R"("$CMAKE" --install lines/build --prefix out)")));
  EXPECT_TRUE(fails_with(folder.configure("find_package(cubind REQUIRED COMPONENTS generator)",
                                          R"(-DCMAKE_PREFIX_PATH="$PWD/out")"),
                         "out/bin/cubind is missing; install with CUBIND_BUILD_GENERATOR=ON"));
}

TEST(TwoMajors, TheDriverAndNvrtcOfBothLinkIntoOneProgram) {
  EXPECT_EQ(Consumer().shell(quote(HERE "/two_majors")).output, "12 13 ");
}

TEST(TwoMajors, TheRuntimesOfBothAreRefusedAtLinkTime) {
  const auto ran = Consumer().shell("HERE=" + quote(HERE) + R"(
      "$CXX" "$DATA/two_majors/main.cpp" -Wl,--gc-sections "$HERE"/libuses_runtime_1[23].a \
        "$HERE"/../libcuda1[23]_runtime.a "$HERE/../libcuda13_core.a" \
        "$TOOLKITS/12.9/lib/libcudart.so.12" "$TOOLKITS/13.0/lib/libcudart.so.13" -ldl)");
  EXPECT_TRUE(fails_with(ran, "cubind_runtime_of_two_cuda_majors_in_one_program"));
}

}  // namespace
}  // namespace consume
