// Reading lists of names, and finding the types that names reach.
#include <gmock/gmock.h>

#include "history/function_list.hpp"
#include "history/reach.hpp"
#include "ir/error.hpp"
#include "support/shell.hpp"

namespace {

using cubind::history::ListedName;
using cubind::history::parse_function_list;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(List, TakesWhatPeopleType) {
  const support::Scratch scratch;
  scratch.write(
      "list",
      "\xEF\xBB\xBF# Ours\r\n\r\n  cuA,\r\ncuB # why\r\ncuA\r\n\"cuC\", cuD; // two\r\ncuE");
  EXPECT_THAT(cubind::history::read_function_list(scratch / "list"),
              ElementsAre(ListedName{"cuA", 3}, ListedName{"cuB", 4}, ListedName{"cuC", 6},
                          ListedName{"cuD", 6}, ListedName{"cuE", 7}));
}

TEST(List, TakesWhatNmPrints) {
  const auto names = parse_function_list(
      "\nmy file.o:\n"
      "                 U cuA_v2\n"
      "                 w __gmon_start__\n"
      "0000000000001139 T cuB@@VERSION_1\n"
      "                 U std::foo(int, char) const@GLIBCXX_3.4\n"
      "libx.a:y.o:                 U cuC\n"
      "y.o:0000000000000000 0000000000000010 T cuD\n"
      "cuE U\n"
      "0000000000000000 r .LC0\n"
      "nm: z.o: no symbols\n",
      "list");
  EXPECT_THAT(names,
              ElementsAre(ListedName{"cuA_v2", 3, true}, ListedName{"__gmon_start__", 4, true},
                          ListedName{"cuB", 5, true}, ListedName{"cuC", 7, true},
                          ListedName{"cuD", 8, true}, ListedName{"cuE", 9, true}));
}

TEST(List, ReportsEveryLineThatIsNoName) {
  EXPECT_THAT([] { parse_function_list("cuA\nX(cuB)\n\ncu-C\n", "list"); },
              testing::ThrowsMessage<cubind::ir::InputError>(
                  testing::AllOf(HasSubstr("list:2: \"X(cuB)\""), HasSubstr("list:4: \"cu-C\""))));
  EXPECT_THAT([] { parse_function_list(std::string("ELF\0", 4), "list"); },
              testing::ThrowsMessage<cubind::ir::InputError>(HasSubstr("nm -u")));
}

TEST(Reach, FollowsMembersCallbacksAndCycles) {
  cubind::ir::Library library;
  library.functions = {{.name = "f", .symbol = "f_v2", .parameters = {{.type = "const Node *"}}}};
  library.enums = {{.name = "Kind"}, {.name = "Other", .enumerators = {{.name = "OTHER_ONE"}}}};
  library.records = {
      {.name = "Node",
       .fields = {{.type = "Node *"}, {.type = "union", .fields = {{.type = "Done"}}}}}};
  library.typedefs = {{"Done", "void (*)(Kind)"}, {"Unused", "int"}};
  EXPECT_THAT(cubind::history::reach({&library}, {"f_v2"}), ElementsAre("Done", "Kind", "Node"));
  EXPECT_THAT(cubind::history::reach({&library}, {"OTHER_ONE", "unknown"}), ElementsAre("Other"));
}

}  // namespace
