// The commands. Each returns its exit code, and throws InputError for bad input.
#pragma once

#include <string>
#include <vector>

namespace cubind::commands {

inline constexpr int exit_done = 0;
inline constexpr int exit_differences = 1;
inline constexpr int exit_bad_input = 2;

struct ParseOptions {
  std::string toolkit;
  std::string out;
  std::vector<std::string> specs;
  std::vector<std::string> libraries;
};
int run_parse(const ParseOptions& options);

struct GenerateOptions {
  std::string toolkit;
  std::string out;
  std::vector<std::string> specs;
  std::vector<std::string> libraries;
  std::vector<std::string> templates;
  bool check = false;
  bool bundle = false;
  bool strict = false;
  bool comments = false;
};
int run_generate(const GenerateOptions& options);

struct LoaderOptions {
  std::string functions;
  std::string major;
  std::string out;
  std::string name = "cubind_loader";
  bool drop_in = false;
  bool check = false;
};
int run_loader(const LoaderOptions& options);

struct UpdateOptions {
  std::vector<std::string> toolkits;
  std::string format = "text";
};
int run_update(const UpdateOptions& options);

struct DiffOptions {
  std::string before;
  std::string after;
  std::string format = "text";
  std::string functions;
  std::vector<std::string> specs;
  std::vector<std::string> libraries;
  bool fail_on_breaking = false;
};
int run_diff(const DiffOptions& options);

struct ShowOptions {
  std::string name;
  std::vector<std::string> libraries;
};
int run_show(const ShowOptions& options);

}  // namespace cubind::commands
