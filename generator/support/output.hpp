// Puts files on disk, so that a failed or killed run never costs the earlier output.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace cubind {

/// Content by path; a path is relative and uses `/`.
using Files = std::map<std::string, std::string>;

struct Output {
  std::filesystem::path folder;
  Files files;
  /// A tracked folder keeps a list of the files that cubind wrote. Those on it that are no longer
  /// wanted are removed, and a file that is not on it is never overwritten.
  bool tracked = false;
  /// In any other folder: whether cubind wrote this text, so that the file may be replaced.
  std::function<bool(const std::string&)> is_ours = [](const std::string&) { return false; };
};

/// Paths that are missing, different or stale. Nothing is written.
std::vector<std::filesystem::path> differences(const std::vector<Output>& outputs);

/// Writes only what differs, and returns those paths. After a failure every file is as it was.
std::vector<std::filesystem::path> write_outputs(const std::vector<Output>& outputs);

/// Makes other runs wait while this one reads and rewrites a folder. It creates no file.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int descriptor_;
};

}  // namespace cubind
