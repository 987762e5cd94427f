// Any IR survives being written as JSON and read back.
#include <gtest/gtest.h>

#include <limits>
#include <random>

#include "ir/format.hpp"

namespace cubind::round_trip_test {

class Inventor {
 public:
  explicit Inventor(unsigned seed) : random_(seed) {}

  ir::Library library() {
    return {name(),
            {below(100), below(100)},
            sorted(several(&Inventor::function)),
            sorted(several(&Inventor::enumeration)),
            sorted(several(&Inventor::record)),
            sorted(several(&Inventor::alias)),
            sorted(several(&Inventor::constant)),
            sorted(several(&Inventor::skipped))};
  }

 private:
  int below(unsigned limit) { return static_cast<int>(random_() % limit); }
  bool flag() { return below(2) == 0; }
  std::string one_of(std::initializer_list<std::string> choices) {
    return choices.begin()[below(static_cast<unsigned>(choices.size()))];
  }
  std::string name() { return one_of({"a", "B_", "_c"}) + std::to_string(++count_); }
  std::string maybe_name() { return flag() ? name() : ""; }
  ir::Type type() {
    return ir::Type::parse(one_of({"int", "const T *const *", "T[4]", "void (*)(int, ...)"}));
  }
  std::string text() {
    std::string text;
    for (int i = below(6); i > 0; --i) {
      text +=
          one_of({"\"", "\\", "\n", "\x01", "/*", "//", "é", "word", "{", std::string(1, '\0')});
    }
    return text;
  }
  std::int64_t number() {
    using Limits = std::numeric_limits<std::int64_t>;
    const std::vector<std::int64_t> choices{0, -1, below(4096), Limits::min(), Limits::max()};
    return choices[random_() % choices.size()];
  }

  template <class T>
  std::vector<T> several(T (Inventor::*make)()) {
    std::vector<T> items;
    for (int i = below(4); i > 0; --i) items.push_back((this->*make)());
    return items;
  }
  template <class T>
  static std::vector<T> sorted(std::vector<T> items) {
    for (std::size_t i = 0; i < items.size(); ++i) items[i].name.insert(0, "n" + std::to_string(i));
    return items;
  }

  ir::Parameter parameter() {
    return {maybe_name(),
            type(),
            one_of({"", "-1", "(A|B)"}),
            one_of({"", "in", "out", "inout"}),
            flag(),
            flag(),
            flag()};
  }
  ir::Function function() {
    return {name(),
            name(),
            below(3),
            maybe_name(),
            below(3),
            flag(),
            flag(),
            maybe_name(),
            type(),
            several(&Inventor::parameter),
            several(&Inventor::name)};
  }
  ir::Enumerator enumerator() {
    return {name(), number(), flag(), flag() ? type() : ir::Type(), maybe_name()};
  }
  ir::Enum enumeration() { return {name(), maybe_name(), type(), several(&Inventor::enumerator)}; }
  ir::Field field() {
    ir::Field field{maybe_name(), type(), number(), number(), below(3), below(8), maybe_name()};
    if (below(4) == 0) field.fields = several(&Inventor::field);
    field.align = number();
    return field;
  }
  ir::Record record() {
    return {name(), maybe_name(), flag(), flag(), number(), number(), several(&Inventor::field),
            flag()};
  }
  ir::Typedef alias() { return {name(), type()}; }
  ir::Constant constant() { return {name(), type(), text()}; }
  ir::Skipped skipped() { return {text(), text()}; }

  std::mt19937 random_;
  int count_ = 0;
};

TEST(IrJson, ReadsBackWhatItWrote) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    const ir::Library library = Inventor(seed).library();
    const std::string text = ir::to_json(library);
    ASSERT_TRUE(ir::read_library(Node::parse(text, "ir.json")) == library)
        << "seed " << seed << "\n"
        << text;
  }
}

}  // namespace cubind::round_trip_test
