#include "render/comment.hpp"

#include <array>
#include <bit>

#include "ir/text.hpp"

namespace cubind::render {
namespace {

// Controls, separators of lines, and the marks that make text read otherwise than it compiles.
bool is_unprintable(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || code == 0x200E || code == 0x200F ||
         (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

struct Character {
  char32_t code = 0;
  std::size_t size = 0;  // Zero if the bytes are no UTF-8.
};

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size == 0) return {lead, 1};
  if (size == 1 || size > 4 || size > text.size()) return {};
  char32_t code = lead & (0x7FU >> size);
  for (const char next : text.substr(1, size - 1)) {
    const auto byte = static_cast<unsigned char>(next);
    if (std::countl_one(byte) != 1) return {};
    code = (code << 6U) | (byte & 0x3FU);
  }
  constexpr std::array<char32_t, 3> smallest{0x80, 0x800, 0x10000};
  if (code < smallest[size - 2] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) return {};
  return {code, size};
}

}  // namespace

std::string comment_text(std::string_view line) {
  std::string text;
  while (!line.empty()) {
    const Character next = first_character(line);
    if (next.size == 0) {
      text += "\xEF\xBF\xBD";  // The replacement character.
    } else {
      text += is_unprintable(next.code) ? " " : line.substr(0, next.size);
    }
    line.remove_prefix(next.size == 0 ? 1 : next.size);
  }
  // Doxygen and editors show these entities as the characters that they stand for.
  text = ir::replace_all(text + ' ', "\\ ", "&#92; ");
  text = ir::replace_all(text, "?\?/", "?\?&#47;");
  text = ir::replace_all(text, "*/", "*&#47;");
  text = ir::replace_all(text, "/*", "&#47;*");
  text.resize(text.find_last_not_of(' ') + 1);
  return text;
}

}  // namespace cubind::render
