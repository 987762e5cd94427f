#include "ir/reach.hpp"

#include <gmock/gmock.h>

namespace cubind::ir {

using testing::ElementsAre;

TEST(Reach, FollowsMembersCallbacksAndCycles) {
  Library library;
  library.functions = {
      {.name = "f", .symbol = "f_v2", .parameters = {{.type = Type::parse("const Node *")}}}};
  library.enums = {{.name = "Kind"}, {.name = "Other", .enumerators = {{.name = "OTHER_ONE"}}}};
  library.records = {
      {.name = "Node",
       .fields = {{.type = Type::parse("Node *")},
                  {.type = Type::parse("union"), .fields = {{.type = Type::parse("Done")}}}}}};
  library.typedefs = {{"Done", Type::parse("void (*)(Kind)")}, {"Unused", builtin::int_type}};
  EXPECT_THAT(reach({&library}, {"f_v2"}), ElementsAre("Done", "Kind", "Node"));
  EXPECT_THAT(reach({&library}, {"OTHER_ONE", "unknown"}), ElementsAre("Other"));
}

}  // namespace cubind::ir
