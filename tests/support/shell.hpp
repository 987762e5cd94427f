// Running commands from a test, in a folder that is removed afterwards.
#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

namespace support {

struct Ran {
  int exit_code;       ///< 128 and up for a signal.
  std::string output;  ///< stdout and stderr together.
};

inline std::string quote(const std::string& word) {
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

inline Ran run(const std::string& command) {
  std::FILE* pipe = popen(("exec 2>&1; " + command).c_str(), "r");
  if (pipe == nullptr) return {-1, "could not start: " + command};
  std::string output;
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;) output += static_cast<char>(c);
  const int status = pclose(pipe);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output};
}

/// For `EXPECT_TRUE(succeeds(run(...)))`, which then shows the output.
inline testing::AssertionResult succeeds(const Ran& ran) {
  if (ran.exit_code == 0) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "exit " << ran.exit_code << ":\n" << ran.output;
}

inline std::string read_file(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

class Scratch {
 public:
  Scratch() {
    std::string pattern = (std::filesystem::temp_directory_path() / "cubind-test-XXXXXX").string();
    if (mkdtemp(pattern.data()) == nullptr) std::abort();
    path_ = pattern;
  }
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name, std::ios::binary) << text;
  }
  std::string read(const std::string& name) const { return read_file(path_ / name); }
  bool has(const std::string& name) const { return std::filesystem::exists(path_ / name); }

  /// Runs a command in this folder. In it, `cubind` is the one just built, `$SOURCE` is the
  /// checkout, and `$TOOLKITS` holds the pinned headers.
  Ran run(const std::string& command) const {
    return support::run("cd " + quote(path_.string()) +
                        "; PATH=" + quote(CUBIND_BINARY_DIR "/bin") +
                        ":$PATH; SOURCE=" + quote(CUBIND_SOURCE_DIR) +
                        "; TOOLKITS=\"$SOURCE/.cache/toolkits\"; " + command);
  }

 private:
  std::filesystem::path path_;
};

}  // namespace support
