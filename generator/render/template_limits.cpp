#include "render/template_limits.hpp"

#include <algorithm>
#include <vector>

#include "support/error.hpp"

namespace cubind::render {
namespace {

constexpr auto none = std::string_view::npos;

// The end of the tag that starts here, or `none` if this starts no tag. A string may hold a closer.
std::size_t tag_end(std::string_view text, std::size_t at) {
  const std::string_view opener = text.substr(at, 2);
  const bool is_line = opener == "%%" && (at == 0 || text[at - 1] == '\n');
  if (!is_line && opener != "<%" && opener != "<$") return none;
  const std::string_view closer = is_line ? "\n" : (opener == "<%" ? "%>" : "$>");
  bool in_string = false;
  for (at += 2; at < text.size() && (in_string || !text.substr(at).starts_with(closer)); ++at) {
    if (in_string && text[at] == '\\') {
      ++at;
    } else if (text[at] == '"') {
      in_string = !in_string;
    }
  }
  return std::min(at, text.size());
}

}  // namespace

void check_template_limits(const std::string& file, std::string_view text) {
  std::vector<int> levels;  // For each open block, how deep it has grown.
  for (std::size_t at = text.find_first_of("<%"); at != none;
       at = text.find_first_of("<%", at + 1)) {
    if (text.substr(at).starts_with("<#")) at = std::min(text.find("#>", at), text.size());
    const std::size_t end = tag_end(text, at);
    if (end == none) continue;
    const auto fail = [&](const std::string& cause) {
      const auto line = 1 + std::count(text.begin(), text.begin() + at, '\n');
      throw InputError(file + ":" + std::to_string(line) + ": " + cause);
    };
    std::string_view tag = text.substr(at + 2, end - at - 2);
    if (tag.size() > max_tag_size) {
      fail("this tag is longer than the limit of " + std::to_string(max_tag_size) +
           " characters; close it, or split it");
    }
    tag.remove_prefix(std::min(tag.find_first_not_of(" \t\n+-"), tag.size()));
    const std::string_view word =
        tag.substr(0, tag.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
    const bool is_statement = text[at + 1] == '%';
    if (is_statement && (word == "if" || word == "for" || word == "block")) {
      levels.push_back(levels.empty() ? 1 : levels.back() + 1);
    } else if (is_statement && !levels.empty()) {
      if (word == "else") ++levels.back();
      if (word.starts_with("end")) levels.pop_back();
    }
    if (!levels.empty() && levels.back() > max_block_depth) {
      fail("blocks are nested deeper than the limit of " + std::to_string(max_block_depth));
    }
    at = end;
  }
}

}  // namespace cubind::render
