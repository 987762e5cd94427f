#include "parse/source.hpp"

#include <algorithm>

namespace cubind::parse {
namespace {

// Where the comment at `offset` ends; `offset` itself if none starts there.
std::size_t end_of_comment(std::string_view text, std::size_t offset) {
  const std::string_view opening = text.substr(offset, 2);
  if (opening == "//") return std::min(text.find('\n', offset), text.size());
  if (opening != "/*") return offset;
  const std::size_t closing = text.find("*/", offset + 2);
  return closing == std::string_view::npos ? text.size() : closing + 2;
}

// A lone quote, as in the text of an `#error`, ends with its line.
std::size_t end_of_literal(std::string_view text, std::size_t offset) {
  for (std::size_t i = offset + 1; i < text.size(); ++i) {
    if (text[i] == text[offset]) return i + 1;
    if (text[i] == '\n') return i;
    if (text[i] == '\\') ++i;
  }
  return text.size();
}

bool is_continued(std::string_view text, std::size_t line_feed) {
  const std::string_view before = text.substr(0, line_feed);
  return before.ends_with('\\') || before.ends_with("\\\r");
}

Definition read_definition(Lexer lexer) {
  Definition definition{.name = lexer.next_on_line()};
  for (auto token = lexer.next_on_line(); !token.empty(); token = lexer.next_on_line()) {
    if (token == "(" && token.data() == definition.name.data() + definition.name.size()) {
      definition.takes_arguments = true;
    }
    definition.tokens.push_back(token);
  }
  return definition;
}

}  // namespace

std::string_view word_at(std::string_view text, std::size_t offset) {
  offset = std::min(offset, text.size());
  std::size_t end = offset;
  while (end < text.size() && is_word_character(text[end])) ++end;
  return text.substr(offset, end - offset);
}

std::string_view Lexer::next_on_line() {
  while (offset_ < text_.size()) {
    const std::size_t start = offset_;
    const char c = text_[start];
    if (c == '\n' && !is_continued(text_, start)) return {};
    offset_ = end_of_comment(text_, start);
    if (offset_ != start) continue;
    if (c == '"' || c == '\'') {
      offset_ = end_of_literal(text_, start);
    } else {
      offset_ += std::max<std::size_t>(1, word_at(text_, start).size());
    }
    if (!contains(" \t\r\n\f\v\\", {&c, 1})) return text_.substr(start, offset_ - start);
  }
  return {};
}

std::string_view Lexer::next() {
  for (; offset_ < text_.size(); ++offset_) {
    if (const auto token = next_on_line(); !token.empty()) return token;
  }
  return {};
}

Outline::Outline(std::string_view text) {
  bool in_directive = false;
  for (std::size_t offset = 0; offset < text.size();) {
    const char c = text[offset];
    std::size_t end = offset + 1;
    if (is_word_character(c)) {
      const std::string_view word = word_at(text, offset);
      if (!in_directive && word == "__device__") device_marks.push_back(offset);
      end = offset + word.size();
    } else if (c == '/') {
      end = std::max(end, end_of_comment(text, offset));
      if (end > offset + 1) comments.push_back({offset, text.substr(offset, end - offset)});
    } else if (c == '"' || c == '\'') {
      end = end_of_literal(text, offset);
    } else if (c == '\n') {
      in_directive = in_directive && is_continued(text, offset);
    } else if (c == '#' && !in_directive) {
      in_directive = true;
      Lexer lexer(text, end);
      if (lexer.next_on_line() == "define") definitions.push_back(read_definition(lexer));
    }
    offset = end;
  }
}

std::span<const Comment> Outline::comments_between(std::size_t begin, std::size_t end) const {
  const auto first = std::ranges::lower_bound(comments, begin, {}, &Comment::offset);
  return {first, std::ranges::lower_bound(first, comments.end(), end, {}, &Comment::offset)};
}

}  // namespace cubind::parse
