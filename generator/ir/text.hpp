// Reading text files, and small string helpers that every stage shares.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace cubind::ir {

inline constexpr std::size_t max_file_size = std::size_t{64} << 20;

/// The bytes of a regular file or a pipe. Throws InputError if it is unreadable or above the limit.
std::string read_bytes(const std::filesystem::path& path, std::size_t limit = max_file_size);

/// A file that a person typed, with LF line ends. One with a byte-order mark is decoded to UTF-8.
std::string read_text(const std::filesystem::path& path, std::size_t limit = max_file_size);

std::string_view trim(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string lower(std::string_view text);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
bool is_identifier(std::string_view text);

/// Whether `text` can stand in generated code: only letters, digits and `punctuation`, and no
/// comment.
bool is_tame(std::string_view text, std::string_view punctuation);

/// Text that stays text, on one line, in Markdown.
std::string markdown_text(std::string_view text);

/// Whether `text` fits `pattern`, in which `*` stands for any run of characters.
bool matches(std::string_view pattern, std::string_view text);

/// The candidate with the fewest edits from `word`, case aside; empty if there are no candidates.
std::string nearest(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace cubind::ir
