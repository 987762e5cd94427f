// Where a toolkit's headers are, and which library names each of them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "parse/parse.hpp"

namespace cubind::parse {

/// The file that `#include <name>` finds in the toolkit's own folders.
std::optional<std::filesystem::path> locate(const Toolkit& toolkit, const std::string& name);

/// Its bytes. Throws InputError if they are of an encoding that compilers do not read.
std::string read_header(const std::filesystem::path& path);

/// The include folders, for a message.
std::string folders_text(const Toolkit& toolkit);

/// Whether the end of `path` is one of `names`, in which `*` matches any text.
bool is_among(std::string_view path, const std::vector<std::string>& names);

/// Every header that a spec names as part of the toolkit.
std::vector<std::string> named_headers(const spec::Library& spec);

/// The release that the version macros give. Throws InputError if there is none, or several.
ir::Release read_release(const Toolkit& toolkit, const std::vector<spec::Library>& specs);

}  // namespace cubind::parse
