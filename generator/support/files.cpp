#include "support/files.hpp"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "support/error.hpp"
#include "support/text.hpp"

namespace cubind {

std::string read_bytes(const std::filesystem::path& path, std::size_t limit) {
  const auto fail = [&](const std::string& cause) {
    return InputError(path.string() + ": " + cause + "; check that this is the file you meant");
  };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(
      std::fopen(path.string().c_str(), "rb"), &std::fclose);
  if (!file) throw fail(std::string("cannot be read: ") + std::strerror(errno));
  std::string bytes;
  std::array<char, 65536> block;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    bytes.append(block.data(), count);
    if (bytes.size() > limit) {
      throw fail("is larger than the limit of " + std::to_string(limit >> 20U) + " MiB");
    }
  }
  if (std::ferror(file.get()) != 0) {
    throw fail(std::string("cannot be read: ") + std::strerror(errno));
  }
  return bytes;
}

std::string read_text(const std::filesystem::path& path, std::size_t limit) {
  std::string text = read_bytes(path, limit);
  const auto size = static_cast<std::int32_t>(text.size());
  std::int32_t mark = 0;
  UErrorCode status = U_ZERO_ERROR;
  if (const char* encoding = ucnv_detectUnicodeSignature(text.data(), size, &mark, &status)) {
    const icu::UnicodeString decoded(text.data() + mark, size - mark, encoding);
    text.clear();
    decoded.toUTF8String(text);
  }
  if (text.find('\r') == std::string::npos) return text;
  return replace_all(replace_all(std::move(text), "\r\n", "\n"), "\r", "\n");
}

Node load_json(const std::filesystem::path& file) {
  return Node::parse(read_text(file), file.string());
}

std::vector<std::filesystem::path> json_files(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
    if (entry.path().extension() == ".json") files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace cubind
