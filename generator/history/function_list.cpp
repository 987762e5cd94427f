#include "history/function_list.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "ir/error.hpp"
#include "ir/text.hpp"

namespace cubind::history {
namespace {

// `nm` on a large program prints tens of megabytes.
constexpr std::size_t max_list_size = ir::max_file_size;
constexpr std::size_t max_name_length = 200;
constexpr std::size_t max_reported_lines = 20;
constexpr std::size_t max_quoted_length = 60;
constexpr auto none = std::string_view::npos;

using Words = std::vector<std::string_view>;

Words words_of(std::string_view line, std::string_view separators) {
  Words words;
  for (auto start = line.find_first_not_of(separators); start != none;) {
    const auto end = line.find_first_of(separators, start);
    words.push_back(line.substr(start, end - start));
    start = line.find_first_not_of(separators, end);
  }
  return words;
}

bool is_name(std::string_view word) {
  return word.size() <= max_name_length && ir::is_identifier(word);
}

bool is_address(std::string_view word) {
  return word.size() >= 8 && word.find_first_not_of("0123456789abcdefABCDEF") == none;
}

bool is_symbol_kind(std::string_view word) {
  return word.size() == 1 && word != "_" && (ir::is_identifier(word) || word == "?");
}

/// The symbol of a line of `nm`, with any version; empty for a line of `nm` that has none.
std::optional<std::string_view> symbol_of(const Words& words) {
  if (words.back() == "symbols" && words.front().ends_with("nm:")) return "";
  std::size_t next = 0;
  // With -A each line starts with its file, which an address follows without a space.
  if (const auto colon = words[0].rfind(':'); colon != none) {
    const auto rest = words[0].substr(colon + 1);
    if (rest.empty() || is_address(rest)) ++next;
  }
  const std::size_t first = next;
  while (next < words.size() && is_address(words[next])) ++next;
  if (next + 1 < words.size() && is_symbol_kind(words[next])) {
    return next + 2 == words.size() ? words.back() : "";  // More words: a demangled C++ name.
  }
  if (next + 1 == words.size() && next > first && is_symbol_kind(words[next])) return "";
  // With -P the symbol comes before its kind.
  if (first + 1 < words.size() && is_symbol_kind(words[first + 1]) && words.size() <= first + 4 &&
      words[first + 1] != "a") {
    return words[first];
  }
  if (words.size() == 1 && words[0].find('@') != none) return words[0];
  // The heading of one file among several.
  const auto last = words.back();
  if (last.ends_with(':') && (words.size() == 1 || last.find('.') != none)) return "";
  return std::nullopt;
}

std::string_view without_quotes(std::string_view word) {
  const bool is_quoted =
      word.size() > 2 && word.front() == word.back() && (word[0] == '"' || word[0] == '\'');
  return is_quoted ? word.substr(1, word.size() - 2) : word;
}

std::string printable(std::string_view line) {
  std::string text(line.substr(0, max_quoted_length));
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
  return line.size() > max_quoted_length ? text + "..." : text;
}

}  // namespace

std::vector<ListedName> parse_function_list(std::string_view text, const std::string& file) {
  if (text.find('\0') != none) {
    throw ir::InputError(file + ": is not text; to list what a binary calls, pass the output of " +
                         "`nm -u` on it");
  }
  std::vector<ListedName> names;
  std::map<std::string_view, std::size_t> seen;
  std::vector<std::string> errors;
  int number = 0;
  const auto add = [&](std::string_view name, bool from_nm) {
    const auto [place, is_new] = seen.emplace(name, names.size());
    if (is_new) names.push_back({std::string(name), number, from_nm});
    if (!from_nm) names[place->second].from_nm = false;
  };
  for (std::size_t start = 0; start < text.size() && errors.size() < max_reported_lines;) {
    const auto end = std::min(text.find('\n', start), text.size());
    auto line = text.substr(start, end - start);
    start = end + 1;
    ++number;
    // Lists that were joined end to end keep a byte-order mark in the middle.
    if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    line = ir::trim(line.substr(0, std::min(line.find('#'), line.find("//"))));
    if (line.empty()) continue;
    if (const auto symbol = symbol_of(words_of(line, " \t"))) {
      const auto name = symbol->substr(0, symbol->find('@'));
      if (is_name(name)) add(name, true);
      continue;
    }
    Words words = words_of(line, " \t,;");
    for (auto& word : words) {
      word = without_quotes(word);
      if (word.ends_with("()")) word.remove_suffix(2);
    }
    if (std::all_of(words.begin(), words.end(), is_name)) {
      for (const auto word : words) add(word, false);
    } else {
      errors.push_back(file + ":" + std::to_string(number) + ": \"" + printable(line) +
                       "\" is not a name; write one name a line, and start a comment with #");
    }
  }
  if (!errors.empty()) throw ir::InputError(ir::join(errors, "\n"));
  return names;
}

std::vector<ListedName> read_function_list(const std::filesystem::path& path) {
  return parse_function_list(ir::read_text(path, max_list_size), path.string());
}

bool looks_like(std::string_view name, std::string_view prefix) {
  return name.size() > prefix.size() && name.starts_with(prefix) && name[prefix.size()] >= 'A' &&
         name[prefix.size()] <= 'Z';
}

}  // namespace cubind::history
