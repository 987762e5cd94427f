// Small string helpers that every stage shares.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <vector>

namespace cubind {

using Words = std::vector<std::string>;

std::string_view trim(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string lower(std::string_view text);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
bool is_identifier(std::string_view text);
bool is_keyword(std::string_view text);  ///< Of C++.
bool has_word(const Words& words, std::initializer_list<std::string_view> any_of);

/// Whether `text` can stand in generated code: only letters, digits and `punctuation`, and no
/// comment.
bool is_tame(std::string_view text, std::string_view punctuation);

/// Text that stays text, on one line, in Markdown.
std::string markdown_text(std::string_view text);

/// Whether `text` fits `pattern`, in which `*` stands for any run of characters.
bool matches(std::string_view pattern, std::string_view text);

/// The candidate with the fewest edits from `word`, case aside; empty if there are no candidates.
std::string nearest(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace cubind
