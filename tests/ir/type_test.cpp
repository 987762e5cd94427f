#include "ir/type.hpp"

#include <gtest/gtest.h>

#include <random>

#include "ir/type_table.hpp"
#include "support/shell.hpp"
#include "support/text.hpp"

namespace cubind::ir {

TEST(Type, KeepsTheSpellingOfFilesAndDeclaresAsCppDoes) {
  const char* const cases[][2] = {
      {"unsigned long long", "unsigned long long x"},
      {"const char *const *", "const char* const* x"},
      {"int[2][3]", "int x[2][3]"},
      {"void *[4]", "void* x[4]"},
      {"int (*)[3]", "int (*x)[3]"},
      {"void (*)(int, const T *, ...)", "void (*x)(int, const T *, ...)"},
      {"void *(*const)(size_t)", "void* (*const x)(size_t)"}};
  for (const auto& [spelling, declaration] : cases) {
    EXPECT_EQ(Type::parse(spelling).spelling(), spelling);
    EXPECT_EQ(Type::parse(spelling).declare("x"), declaration);
  }
}

TEST(Type, SpacingAndThePlaceOfConstChangeNothing) {
  EXPECT_TRUE(Type::parse("char const*") == builtin::text_type);
  EXPECT_FALSE(Type::parse("char* const") == builtin::text_type);
}

TEST(Type, TextThatIsNoTypeIsOneName) {
  for (const char* text : {"int (*", "int[3", "*", "int * x y"})
    EXPECT_EQ(Type::parse(text).name(), text);
}

TEST(Type, OnlyAPointerToDataHasAPointee) {
  EXPECT_EQ(Type::parse("const int *const").pointee()->spelling(), "const int");
  for (const char* text : {"int", "int[3]", "int (*)[3]", "void (*)(int *)"})
    EXPECT_EQ(Type::parse(text).pointee(), nullptr) << text;
}

TEST(TypeTable, FollowsTypedefsAtEveryLevelAndSurvivesACycle) {
  const Library library{
      .typedefs = {{"sizes", Type::parse("size_t *")}, {"loop", Type::parse("loop")}}};
  TypeTable table;
  table.add(library);
  EXPECT_EQ(table.canonical(Type::parse("void (*)(const sizes *)")).spelling(),
            "void (*)(unsigned long *const *)");
  EXPECT_EQ(table.canonical(Type::parse("loop")).spelling(), "loop");
}

// Each type is built twice: as a tree, and by the compiler from aliases that need no declarator.
TEST(Type, TheCompilerAgreesWithEveryDeclaration) {
  const Type array = Type::parse("int[2]");
  const Type function = Type::parse("int (int)");
  std::string source = R"(
    template <class T> using Pointer = T*;
    template <class T> using Const = const T;
    template <class T> using Array = T[2];
    template <class T> using Function = T(const char*);
  )";
  std::mt19937 random(4);  // NOLINT(cert-msc51-cpp)
  for (int round = 0; round < 300; ++round) {
    Type type = builtin::unsigned_type;
    std::string built = "unsigned";
    for (auto layers = random() % 7; layers > 0; --layers) {
      const bool is_function = type.kind() == Type::Kind::function;
      const auto choice = is_function ? 0 : random() % (type.kind() == Type::Kind::array ? 3 : 4);
      const Type next[] = {type.pointer_to(), type.with_const(), array.with_parts(type),
                           function.with_parts(type, {builtin::text_type})};
      const char* const aliases[] = {"Pointer", "Const", "Array", "Function"};
      type = next[choice];
      built = fmt::format("{}<{}>", aliases[choice], built);
    }
    EXPECT_EQ(Type::parse(type.spelling()).declare("x"), type.declare("x"));
    source +=
        fmt::format("typedef {}; static_assert(__is_same(t{}, {}) && __is_same({}, {}));\n",
                    type.declare(fmt::format("t{}", round)), round, built, type.spelling(), built);
  }
  const support::Scratch scratch;
  scratch.write("types.cpp", source);
  EXPECT_TRUE(support::succeeds(scratch.run("c++ -std=c++17 -fsyntax-only types.cpp")));
}

}  // namespace cubind::ir
