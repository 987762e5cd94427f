// A folder in which to configure and build projects that consume cubind.
#pragma once

#include <gmock/gmock.h>

#include "support/shell.hpp"

namespace consume {

using support::quote;
using support::Ran;
using support::succeeds;
using testing::HasSubstr;
using testing::Not;

class Consumer : public support::Scratch {
 public:
  /// As Scratch::run, with `$DATA` for the projects, and `$CMAKE` for the CMake under test, which
  /// the environment may choose. It stops at the first command that fails.
  Ran shell(const std::string& commands) const {
    return run("set -e; unset CUBIND_DATA LD_LIBRARY_PATH; DATA=$SOURCE/tests/consume/data; " +
               ("CMAKE=${CUBIND_TEST_CMAKE:-" + quote(CMAKE) + "}; export CXX=" + quote(CXX)) +
               "; " + commands);
  }

  /// Configures a project of data/ into the folder of its name, and builds it.
  Ran build(const std::string& project, const std::string& options) const {
    return shell(R"("$CMAKE" -G Ninja -Werror=dev -Werror=deprecated -S "$DATA"/)" + project +
                 " -B " + project + " " + options + R"(; "$CMAKE" --build )" + project);
  }

  /// Configures a project of these lines. CMake wraps its messages, so all spacing becomes one
  /// space.
  Ran configure(const std::string& lines, const std::string& options = "") const {
    write("lines/CMakeLists.txt",
          "cmake_minimum_required(VERSION 3.21)\nproject(lines LANGUAGES CXX)\n" + lines + "\n");
    // Only the compiler's detection is kept from the last time.
    return shell(R"("$CMAKE" -G Ninja -S lines -B lines/build -U 'CUBIND_*' -U 'cubind_*' )"
                 "-DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON " +
                 options + " >log 2>&1 && code=0 || code=$?; tr -s ' \\n' ' ' <log; exit $code");
  }
};

/// For `EXPECT_TRUE(fails_with(...))`.
inline testing::AssertionResult fails_with(const Ran& ran, const std::string& text) {
  if (ran.exit_code != 0 && ran.output.find(text) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "exit " << ran.exit_code << ":\n" << ran.output;
}

}  // namespace consume
