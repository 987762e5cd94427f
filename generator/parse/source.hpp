// Reads header text directly, for what libclang drops or never sees: comments, the bodies of
// inline functions, and definitions in branches that the preprocessor did not take.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace cubind::parse {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_lower_case(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_word_character(char c) {
  return is_lower_case(c) || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_';
}
constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// The run of letters, digits and underscores that starts at `offset`.
std::string_view word_at(std::string_view text, std::size_t offset);

/// Splits C text into words, literals and single marks, and passes over comments.
class Lexer {
 public:
  explicit Lexer(std::string_view text, std::size_t offset = 0) : text_(text), offset_(offset) {}

  /// Empty at the end of the text.
  std::string_view next();
  /// Empty at the end of the line too, as a preprocessor directive needs.
  std::string_view next_on_line();

 private:
  std::string_view text_;
  std::size_t offset_;
};

struct Comment {
  std::size_t offset = 0;
  std::string_view text;  ///< With its delimiters.
};

struct Definition {
  std::string_view name;
  bool takes_arguments = false;
  std::vector<std::string_view> tokens;  ///< All that follows the name.
};

/// What one pass over a header finds. It points into the header's text.
struct Outline {
  std::vector<Comment> comments;
  std::vector<Definition> definitions;    ///< Every `#define`, whether in force or not.
  std::vector<std::size_t> device_marks;  ///< Where `__device__` stands outside directives.

  explicit Outline(std::string_view text);
  /// The comments that start at or after `begin` and before `end`.
  std::span<const Comment> comments_between(std::size_t begin, std::size_t end) const;
};

}  // namespace cubind::parse
