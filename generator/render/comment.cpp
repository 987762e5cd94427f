#include "render/comment.hpp"

#include <unicode/unistr.h>

#include <cstdint>

#include "support/text.hpp"

namespace cubind::render {
namespace {

// Controls, separators of lines, and the marks that make text read otherwise than it compiles.
bool is_unprintable(char16_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || code == 0x200E || code == 0x200F ||
         (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

std::string comment_text(std::string_view line) {
  auto decoded = icu::UnicodeString::fromUTF8(line);
  for (std::int32_t i = 0; i < decoded.length(); ++i) {
    if (is_unprintable(decoded[i])) decoded.setCharAt(i, u' ');
  }
  std::string text;
  decoded.toUTF8String(text);
  // Doxygen and editors show these entities as the characters that they stand for.
  text = replace_all(text + ' ', "\\ ", "&#92; ");
  text = replace_all(text, "?\?/", "?\?&#47;");
  text = replace_all(text, "*/", "*&#47;");
  text = replace_all(text, "/*", "&#47;*");
  text.resize(text.find_last_not_of(' ') + 1);
  return text;
}

}  // namespace cubind::render
