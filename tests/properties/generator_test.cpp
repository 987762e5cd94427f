// What the generator makes of a new attribute and of a wrong spec, and what must not compile.
#include <gmock/gmock.h>

#include "support/shell.hpp"

namespace generating {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// A copy of the project's data, to edit.
class Specs : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(support::succeeds(
        scratch.run("mkdir data && cp -r $SOURCE/specs data && ln -s $SOURCE/templates "
                    "$SOURCE/runtime data && rm -r data/specs/ir/ctk12")));
  }

  void replace(const std::string& file, const std::string& from, const std::string& to) const {
    std::string text = scratch.read("data/specs/" + file);
    ASSERT_THAT(text, HasSubstr(from));
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
      text.replace(at, from.size(), to);
    }
    scratch.write("data/specs/" + file, text);
  }

  support::Ran generate(const std::string& options = "") const {
    return scratch.run("CUBIND_DATA=data cubind generate --library driver --out out " + options);
  }

  support::Scratch scratch;
};

TEST_F(Specs, ANewAttributeGetsAnAccessorOnlyIfItsWidthIsKnown) {
  for (const std::string before :
       {"CU_DEVICE_ATTRIBUTE_WARP_SIZE", "CU_POINTER_ATTRIBUTE_MAPPED"}) {
    const std::string entry = R"({"name": ")" + before + '"';
    replace("ir/ctk13/driver.json", entry,
            (entry.substr(0, entry.size() - 1) + R"(_TWO", "value": 900}, )").append(entry));
  }
  ASSERT_TRUE(support::succeeds(generate()));
  EXPECT_THAT(scratch.read("out/ctk13/include/cubind/driver/handles.hpp"),
              AllOf(HasSubstr("int warp_size_two() const"), Not(HasSubstr("mapped_two"))));
  EXPECT_THAT(scratch.read("out/ctk13/docs/driver/properties.md"),
              HasSubstr("`CU_POINTER_ATTRIBUTE_MAPPED_TWO` | Its width"));
  const auto strict = generate("--strict");
  EXPECT_EQ(strict.exit_code, 1);
  EXPECT_THAT(strict.output,
              HasSubstr(R"({ "attributes": ["CU_POINTER_ATTRIBUTE_MAPPED_TWO"], "storage")"));
}

TEST_F(Specs, AMisspeltArgumentIsRefusedWithItsPlace) {
  replace("properties/driver.json", "cuCtxGetLimit(value, id)", "cuCtxGetLimit(value, idd)");
  const auto ran = generate();
  EXPECT_EQ(ran.exit_code, 2);
  EXPECT_THAT(ran.output,
              AllOf(HasSubstr("properties/driver.json:"), HasSubstr("unknown argument \"idd\"")));
}

TEST_F(Specs, ACallThatDoesNotFitIsReportedAndNotApplied) {
  replace("properties/driver.json", "cuCtxGetLimit(value, id)", "cuCtxGetLimit(id, value)");
  const auto ran = scratch.run(
      "rm -r data/specs/published; CUBIND_DATA=data cubind generate --library driver --out out "
      "--strict");
  EXPECT_THAT(ran.output, HasSubstr("the properties of limits are left out: cuCtxGetLimit takes"));
}

TEST_F(Specs, APublishedTypeCannotChange) {
  replace("properties/driver.json", R"("*_INTEGRATED", )", "");
  const auto ran = generate();
  EXPECT_EQ(ran.exit_code, 2);
  EXPECT_THAT(ran.output, HasSubstr("bool driver::device::integrated()"));
}

TEST(Compiling, RefusesWhatAPropertyCannotDo) {
  const support::Scratch scratch;
  scratch.write("wrong.cpp", R"(
    #include <cubind/driver/properties.hpp>
    namespace cu = cubind::driver;
    void wrong(cu::function kernel) {
      kernel.set_num_regs(1);
      kernel.set(cu::function_property::num_regs, 1);
      kernel.get(cu::device_property::warp_size);
    })");
  const auto ran =
      scratch.run(COMPILER
                  " -std=c++17 -fsyntax-only -I$SOURCE/runtime/core/include "
                  "-I$SOURCE/generated/ctk13/include -isystem $TOOLKITS/13.0/include wrong.cpp");
  EXPECT_NE(ran.exit_code, 0);
  EXPECT_THAT(ran.output, AllOf(HasSubstr("set_num_regs"), HasSubstr("this property is read-only"),
                                HasSubstr("a property of another type")));
}

}  // namespace
}  // namespace generating
