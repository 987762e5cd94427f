// Reading files.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "support/json.hpp"

namespace cubind {

inline constexpr std::size_t max_file_size = std::size_t{64} << 20;

/// The bytes of a regular file or a pipe. Throws InputError if it is unreadable or above the limit.
std::string read_bytes(const std::filesystem::path& path, std::size_t limit = max_file_size);

/// A file that a person typed, with LF line ends. One with a byte-order mark is decoded to UTF-8.
std::string read_text(const std::filesystem::path& path, std::size_t limit = max_file_size);

Node load_json(const std::filesystem::path& file);

/// The JSON files of a folder, sorted; none if there is no such folder.
std::vector<std::filesystem::path> json_files(const std::filesystem::path& folder);

}  // namespace cubind
