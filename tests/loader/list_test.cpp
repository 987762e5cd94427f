// Reading lists of names, and finding the types that names reach.
#include <gmock/gmock.h>

#include "spec/function_list.hpp"
#include "support/error.hpp"
#include "support/shell.hpp"

namespace {

using cubind::spec::ListedName;
using cubind::spec::parse_function_list;
using testing::ElementsAre;
using testing::HasSubstr;

const cubind::spec::Vocabulary vocabulary{
    {"cu"}, [](const std::string& word) {
      using cubind::spec::Meaning;
      if (word == "CUtype") return Meaning::other;
      return word.size() == 3 && word.starts_with("cu") ? Meaning::function : Meaning::none;
    }};

TEST(List, TakesWhatPeopleType) {
  const support::Scratch scratch;
  scratch.write(
      "list",
      "\xEF\xBB\xBF# Ours\r\n\r\n  cuA,\r\ncuB # why\r\ncuA\r\n\"cuC\", cuD; // two\r\n1. cuE()");
  const auto list = cubind::spec::read_function_list(scratch / "list", vocabulary);
  EXPECT_THAT(list.names,
              ElementsAre(ListedName{"cuA", 3}, ListedName{"cuB", 4}, ListedName{"cuC", 6},
                          ListedName{"cuD", 6}, ListedName{"cuE", 7}));
  EXPECT_THAT(list.notices, ElementsAre());
}

TEST(List, TakesANameFromAmongOtherWords) {
  const auto list = parse_function_list(
      "my file.o:\n"
      "                 U cuA\n"
      "0000000000001139 T cuB@@VERSION_1\n"
      "                 U std::foo(int, char) const@GLIBCXX_3.4\n"
      "lib//x.a:y.o:    U __imp_cuC\n"
      "cuOther U\n"
      "0000000000001139 T _Z3foo6CUtype\n"
      "# cuD cuA\n",
      "list", vocabulary);
  EXPECT_THAT(
      list.names,
      ElementsAre(ListedName{"cuA", 2, true, false}, ListedName{"cuB", 3, true, false},
                  ListedName{"cuC", 5, true, false}, ListedName{"cuOther", 6, false, false}));
  EXPECT_THAT(
      list.notices,
      ElementsAre("list:8: cuD is in a comment, so it does not count",
                  "list: 3 line(s) name nothing of these libraries, and are passed over: 1, 4, 7"));
}

TEST(List, RefusesANameThatAToolCutShort) {
  EXPECT_THAT(
      [] { parse_function_list("cuInit\n 7: 0 FUNC UND cuMemAlloc[...]\n", "list", vocabulary); },
      testing::ThrowsMessage<cubind::InputError>(
          HasSubstr("list:2: the name cuMemAlloc is cut short")));
}

TEST(List, RefusesWhatIsNoText) {
  EXPECT_THAT([] { parse_function_list(std::string("ELF\0", 4), "list", vocabulary); },
              testing::ThrowsMessage<cubind::InputError>(HasSubstr("nm -u")));
}

}  // namespace
