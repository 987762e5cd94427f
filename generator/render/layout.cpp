#include "render/layout.hpp"

#include <vector>

namespace cubind::render {
namespace {

using Lines = std::vector<std::string_view>;
constexpr std::size_t columns = 100;
constexpr auto none = std::string_view::npos;

std::size_t last_text(const Lines& lines) {
  std::size_t count = lines.size();
  while (count > 0 && lines[count - 1].empty()) --count;
  return count - 1;
}

// Whether the conditional whose body starts here has a second branch.
bool has_else(std::string_view body) {
  int depth = 0;
  for (auto at = body.find("\n#"); at != none && depth >= 0; at = body.find("\n#", at + 1)) {
    const std::string_view directive = body.substr(at + 2);
    if (depth == 0 && directive.starts_with("el")) return true;
    depth += directive.starts_with("if") ? 1 : (directive.starts_with("endif") ? -1 : 0);
  }
  return false;
}

Lines simplify_conditionals(std::string_view source) {
  struct Conditional {
    std::string_view line;  // Empty once it has an #else.
    bool dropped;
  };
  Lines lines;
  std::vector<Conditional> open;
  std::string_view just_closed;
  for (std::size_t start = 0; start < source.size();) {
    const auto end = std::min(source.find('\n', start), source.size());
    const std::string_view line = source.substr(start, end - start);
    start = end + 1;
    const std::size_t last = last_text(lines);
    if (line.starts_with("#if")) {
      open.push_back({line, line == "#if 1" && !has_else(source.substr(end))});
      if (open.back().dropped) continue;
      if (line == just_closed && last < lines.size() && lines[last] == "#endif" &&
          !has_else(source.substr(end))) {
        lines.erase(lines.begin() + static_cast<std::ptrdiff_t>(last));
        continue;
      }
    } else if (line.starts_with("#el") && !open.empty()) {
      open.back().line = {};
    } else if (line.starts_with("#endif") && !open.empty()) {
      const Conditional closed = open.back();
      open.pop_back();
      if (closed.dropped) continue;
      const bool is_empty = last < lines.size() && lines[last] == closed.line;
      just_closed = is_empty ? "" : closed.line;
      lines.resize(is_empty ? last : last + 1);
      if (is_empty) continue;
    } else if (line.empty() && (lines.empty() || lines.back().empty())) {
      continue;
    }
    lines.push_back(line);
  }
  lines.resize(last_text(lines) + 1);
  return lines;
}

// The last place before the margin where a line may break: after a comma outside a template's
// arguments, or after an opening parenthesis, or, in a comment, at a space.
std::size_t break_point(std::string_view line, std::size_t room, bool is_comment) {
  if (is_comment) return line.rfind(' ', room);
  std::size_t comma = none;
  std::size_t parenthesis = none;
  std::size_t comma_depth = none;
  std::size_t depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i + 1 < line.size() && i < room; ++i) {
    const char c = line[i];
    if (in_string && c == '\\') ++i;
    if (c == '"') in_string = !in_string;
    if (in_string) continue;
    if (c == '/' && line[i + 1] == '/') break;
    if (c == '(' && line[i + 1] != ')' && parenthesis == none) parenthesis = i + 1;
    if (c == '(' || c == '{' || (c == '<' && line[i + 1] != ' ')) ++depth;
    if ((c == ')' || c == '}' || (c == '>' && i > 0 && line[i - 1] != '-')) && depth > 0) --depth;
    if ((c == ',' || c == ';') && depth <= comma_depth) {
      comma = i + 1;
      comma_depth = depth;
    }
  }
  return comma != none ? comma : parenthesis;
}

void append_wrapped(std::string_view line, std::string& text) {
  const auto indent = line.find_first_not_of(' ');
  if (line.size() > columns && indent != none && line[indent] != '#' && !line.ends_with('\\')) {
    const bool is_comment = line.substr(indent).starts_with("//");
    const std::string continuation = is_comment
                                         ? std::string(line.substr(0, line.find(' ', indent))) + ' '
                                         : std::string(indent + 4, ' ');
    for (std::size_t room = columns; line.size() > room && continuation.size() < columns / 2;
         room = columns - continuation.size()) {
      const auto at = break_point(line, room, is_comment);
      const auto rest = line.find_first_not_of(' ', at);
      if (rest == none || at <= continuation.size()) break;
      text.append(line.substr(0, at)).append("\n").append(continuation);
      line.remove_prefix(rest);
    }
  }
  text.append(line).append("\n");
}

}  // namespace

std::string lay_out(std::string_view source) {
  std::string text;
  text.reserve(source.size());
  for (const auto line : simplify_conditionals(source)) append_wrapped(line, text);
  return text;
}

}  // namespace cubind::render
