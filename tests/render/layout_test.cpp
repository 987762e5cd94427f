#include <gtest/gtest.h>

#include "render/layout.hpp"

namespace layout_test {

using cubind::render::lay_out;

TEST(Layout, DropsAndJoinsConditionals) {
  EXPECT_EQ(lay_out("#if 1\na\n#endif\n#if X\n#endif\nb\n"), "a\nb\n");
  EXPECT_EQ(lay_out("#if X\na\n#endif\n\n\n#if X\nb\n#endif\n"), "#if X\na\n\nb\n#endif\n");
}

TEST(Layout, KeepsConditionalsThatDiffer) {
  for (const char* text :
       {"#if X\na\n#endif\nb\n#if X\nc\n#endif\n", "#if X\na\n#else\nb\n#endif\n#if X\nc\n#endif\n",
        "#if 1\na\n#else\nb\n#endif\n", "#if Y\n#if X\na\n#endif\n#endif\n#if X\nb\n#endif\n"}) {
    EXPECT_EQ(lay_out(text), text);
  }
}

TEST(Layout, BreaksLongLinesBetweenParametersAndNeverInsideText) {
  const std::string name(60, 'n');
  EXPECT_EQ(lay_out("void f(int " + name + ", pair<a, b> " + name + ");\n"),
            "void f(int " + name + ",\n    pair<a, b> " + name + ");\n");
  EXPECT_EQ(lay_out("  /// " + name + " " + name + "\n"),
            "  /// " + name + "\n  /// " + name + "\n");
  const std::string literal = "x = \"" + name + ", (" + name + "\";\n";
  EXPECT_EQ(lay_out(literal), literal);
}

}  // namespace layout_test
