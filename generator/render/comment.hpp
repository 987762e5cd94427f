// Makes text from someone else's header safe to stand in a comment of ours.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cubind::render {

/// Lines of text, by the C name of what they describe.
using Comments = std::map<std::string, std::vector<std::string>>;

/// One line of valid UTF-8 that cannot open or close a comment, or splice the next line on,
/// wherever it is later broken at a space.
std::string comment_text(std::string_view line);

}  // namespace cubind::render
