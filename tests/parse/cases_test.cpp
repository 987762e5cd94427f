// Each header in cases/ must give the IR that stands beside it. CUBIND_BLESS=1 writes that IR anew;
// the witness suite then has the compiler confirm it.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "ir/format.hpp"
#include "parse/parse.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace cubind::cases_test {

const std::filesystem::path folder = CUBIND_SOURCE_DIR "/tests/parse/cases";

std::vector<std::string> names() {
  std::vector<std::string> found;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().stem().string();
    if (entry.path().extension() == ".h" && !name.ends_with("_typedefs")) found.push_back(name);
  }
  std::ranges::sort(found);
  return found;
}

std::string parse_case(const std::filesystem::path& headers, const std::string& name) {
  spec::Library spec;
  spec.library = name;
  spec.headers = {name + ".h"};
  spec.prefix = "demo";
  spec.version_header = "support/version.h";
  spec.version_macro = "DEMO_VERSION";
  if (exists(headers / (name + "_typedefs.h"))) {
    spec.abi_header = name + "_typedefs.h";
    spec.per_thread_macro = "DEMO_PER_THREAD";
  }
  return ir::to_json(parse::parse_toolkit({{headers}}, {spec}).libraries.at(0));
}

class ParseCase : public testing::TestWithParam<std::string> {};

TEST_P(ParseCase, GivesItsExpectedIr) {
  const std::string actual = parse_case(folder, GetParam());
  const auto expected = folder / (GetParam() + ".json");
  if (const char* bless = std::getenv("CUBIND_BLESS"); bless != nullptr && *bless == '1') {
    std::ofstream(expected) << actual;
  }
  EXPECT_EQ(read_text(expected), actual);
  EXPECT_EQ(ir::to_json(ir::read_library(load_json(expected))), actual);
}

TEST_P(ParseCase, GivesTheSameWithCrlfAndAByteOrderMark) {
  const std::filesystem::path copy = CUBIND_BINARY_DIR "/tests/parse/crlf-" + GetParam();
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.path().extension() != ".h") continue;
    const auto target = copy / entry.path().lexically_relative(folder);
    create_directories(target.parent_path());
    std::ofstream(target) << "\xEF\xBB\xBF" << replace_all(read_text(entry.path()), "\n", "\r\n");
  }
  EXPECT_EQ(parse_case(copy, GetParam()), read_text(folder / (GetParam() + ".json")));
  remove_all(copy);
}

INSTANTIATE_TEST_SUITE_P(Cases, ParseCase, testing::ValuesIn(names()),
                         [](const auto& test) { return test.param; });

}  // namespace cubind::cases_test
