// How the mock gets into a program, and what the compiler and the linker say of it.
#include <dlfcn.h>

#include "fixture.hpp"
#include "support/shell.hpp"

namespace {

std::string output_of(const char* library_path, const char* program) {
  return support::run("LD_LIBRARY_PATH=" + support::quote(library_path) + ' ' +
                      support::quote(std::string(HERE "/") + program))
      .output;
}

TEST(MockInPrograms, LinkingItIsEnoughEvenWithADriverOnTheSearchPath) {
  EXPECT_EQ(output_of(HERE "/decoy", "mock_plain"), "cubind mock device: hello\n");
  EXPECT_EQ(output_of(HERE "/decoy", "mock_lazy"), "cubind mock device\n");
}

TEST(MockInPrograms, AnUnmodifiedProgramFindsItOnTheSearchPath) {
  EXPECT_EQ(output_of(HERE "/decoy", "mock_unaware"), "");
  EXPECT_EQ(output_of(MOCK_13_FOLDER, "mock_unaware"), "cubind mock device\n");
}

std::string compiler_for(const std::string& release) {
  const std::string root = support::quote(CUBIND_SOURCE_DIR);
  return "cd " + root + " && " + support::quote(COMPILER) +
         " -std=c++17 -Iruntime/core/include -Iruntime/mock/include -Igenerated/ctk" +
         release.substr(0, 2) + "/include -isystem .cache/toolkits/" + release + "/include ";
}

TEST(MockInPrograms, ItExportsEverySymbolThatThePreprocessorFindsInTheHeader) {
  for (const char* mode : {"", "-DCUDA_API_PER_THREAD_DEFAULT_STREAM"}) {
    std::istringstream symbols(
        support::run("echo '#include <cuda.h>' | (" + compiler_for("12.9") + mode +
                     " -E -P -xc++ -) | " +
                     "grep -v 'static inline' | grep -oP '\\bcu[A-Z]\\w+(?= *\\()'")
            .output);
    int count = 0;
    for (std::string symbol; symbols >> symbol; ++count) {
      EXPECT_NE(dlsym(RTLD_DEFAULT, symbol.c_str()), nullptr) << symbol;
    }
    EXPECT_GE(count, 452);
  }
}

TEST(MockInPrograms, AReplacementOfAnotherTypeDoesNotCompile) {
  const support::Ran ran = support::run(compiler_for("12.9") + R"(-fsyntax-only -xc++ - <<'END'
#include <cubind/mock.hpp>
void wrong() {
  using namespace cubind;
  mock::replace(driver::raw::stream_query, [](CUstream) { return CUDA_SUCCESS; });
  mock::replace(driver::raw::stream_query, [](CUcontext) { return CUDA_SUCCESS; });
  mock::replace(driver::raw::stream_query, [](CUstream) { return 0; });
}
END
)");
  EXPECT_THAT(ran.output, HasSubstr("a replacement takes the C function's parameters"));
  EXPECT_THAT(ran.output, testing::Not(HasSubstr("<stdin>:4:")));
  EXPECT_THAT(ran.output, testing::AllOf(HasSubstr("<stdin>:5:"), HasSubstr("<stdin>:6:")));
}

TEST(MockInPrograms, ItCompilesAgainstTheOldestAndTheNewestHeaders) {
  for (const std::string release : {"12.0", "13.5"}) {
    EXPECT_TRUE(support::succeeds(support::run(
        compiler_for(release) + "-fsyntax-only -fno-exceptions -fno-rtti -Wall -Wextra -Werror " +
        "-DCUDA_API_PER_THREAD_DEFAULT_STREAM -Iruntime/mock/src -I. " +
        "$(printf -- '-include %s ' runtime/mock/src/*.cpp) generated/ctk" + release.substr(0, 2) +
        "/mock/driver.cpp")));
  }
}

}  // namespace
