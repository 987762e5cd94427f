// The general rules: the role that a parameter gets where no annotation gives it one.
#include "plan/small.hpp"

namespace cubind::plan {

struct Ruled {
  const char* declarations;
  const char* roles;
};

const Ruled sure[] = {
    {"abStatus abSet(abThing thing, int width, void* data);", "value value value"},
    {"abStatus abOpen(const char* path);", "string"},
    {"abStatus abWait(const abThing* things, unsigned numThings);", "span count_of"},
    {"abStatus abApply(const abInfo* info);", "in"},
    {"/** \\param info - Optional; may be NULL */\nabStatus abApply(const abInfo* info);",
     "optional_in"},
    {"abStatus abGetWidth(int* width, abThing thing);", "out value"},
    {"/** \\param width - Returned width */\nabStatus abMeasure(int* width);", "out"},
    {"abStatus abGetInfo(abInfo* info);", "out_record"},
    {"typedef struct { unsigned version; } abState;\nabStatus abGetState(abState* state);",
     "inout"},
    {"abStatus abGetName(char* name, int length);", "text count"},
    {"abStatus abGetLogSize(abThing thing, size_t* size);\nabStatus abGetLog(abThing thing, char* "
     "log);",
     "value query_text count"},
    {"/** \\param flags - Must be 0 */\nabStatus abStart(unsigned flags);", "reserved"},
    {"const char* abTitle(void);", "returned"},
};

const Ruled doubtful[] = {
    {"abStatus abMeasure(int* width);", "unclassified"},
    {"abStatus abGetWidths(int* widths);", "unclassified"},
    {"abStatus abGetScale(float* scale);", "unclassified"},
    {"abStatus abGetOrder(int* order, size_t* count);", "unclassified unclassified"},
    {"abStatus abGetMask(unsigned* mask, unsigned size);", "unclassified value"},
    {"abStatus abGetData(void* data, size_t* size);", "value unclassified"},
    {"abStatus abGetWidth(int rows, int* width, int step);", "value unclassified value"},
    {"abStatus abSet(int corner[3]);", "unclassified"},
    // One pointer in doubt keeps the others as they are.
    {"abStatus abGetWidth(int* width, const int* limit, const char* unit);",
     "unclassified unclassified string"},
};

TEST(Rules, GiveARoleWhereTheEvidenceIsPlain) {
  for (const auto& [declarations, roles] : sure) {
    const Small small(declarations);
    EXPECT_EQ(small.roles(), roles) << declarations;
    EXPECT_EQ(small.review(), "") << declarations;
  }
}

TEST(Rules, KeepTheCPointerInDoubtAndSaySo) {
  for (const auto& [declarations, roles] : doubtful) {
    const Small small(declarations);
    EXPECT_EQ(small.roles(), roles) << declarations;
    EXPECT_THAT(small.review(), testing::HasSubstr("no rule is sure of")) << declarations;
  }
}

TEST(Rules, WhatIsCreatedIsOwnedIfOneFunctionDestroysIt) {
  const std::string destroy = "abStatus abThingDestroy(abThing thing);\n";
  const std::string create = "abStatus abThingCreate(abThing* thing);\n";
  EXPECT_EQ(Small(destroy + create).signature(), "ab::unique_thing ()");
  EXPECT_EQ(Small(create + destroy).roles(), "released");
  const Small ambiguous(destroy + "abStatus abThingFree(abThing thing);\n" + create);
  EXPECT_EQ(ambiguous.signature(), "ab::thing ()");
  EXPECT_THAT(ambiguous.review(), testing::HasSubstr("may be owned"));
}

}  // namespace cubind::plan
