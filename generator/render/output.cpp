#include "render/output.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <list>
#include <set>

#include "ir/error.hpp"
#include "ir/text.hpp"

namespace cubind::render {
namespace {

namespace fs = std::filesystem;

constexpr const char* manifest_name = ".cubind-files";
constexpr const char* staging_name = ".cubind-staging";

[[noreturn]] void fail(const fs::path& path, const std::string& cause) {
  throw ir::InputError(path.string() + ": " + cause);
}

bool stays_inside(const std::string& name) {
  for (const auto& part : ir::split(name, '/')) {
    if (part.empty() || part == "." || part == ".." || part.find('\n') != std::string::npos) {
      return false;
    }
  }
  return true;
}

// A linked folder on the way would carry a write or a removal out of the output.
void check_path(const fs::path& folder, const std::string& name) {
  if (!stays_inside(name)) fail(folder, "\"" + name + "\" would lie outside it; rename that file");
  for (auto parent = fs::path(name).parent_path(); !parent.empty(); parent = parent.parent_path()) {
    const auto status = fs::symlink_status(folder / parent);
    if (fs::exists(status) && !fs::is_directory(status)) {
      fail(folder / parent, "is a link or a file where a folder is needed; move it away");
    }
  }
}

bool holds(const fs::path& file, const std::string& content) {
  std::error_code absent;
  return fs::file_size(file, absent) == content.size() && !absent &&
         ir::read_bytes(file, content.size()) == content;
}

std::string manifest_text(const std::set<std::string>& names) {
  std::string text;
  for (const auto& name : names) text += name + "\n";
  return text;
}

struct Changes {
  const Output* output;
  std::set<std::string> listed;  // In the manifest before this run.
  std::set<std::string> wanted;
  std::vector<std::string> changed;
  std::vector<std::string> stale;
  bool manifest_changed = false;
};

Changes compare(const Output& output) {
  Changes changes{&output};
  const auto manifest = output.folder / manifest_name;
  if (output.tracked && fs::exists(manifest)) {
    for (const auto& name : ir::split(ir::read_text(manifest), '\n')) {
      if (!name.empty()) changes.listed.insert(name);
    }
  }
  for (const auto& [name, content] : output.files) {
    changes.wanted.insert(name);
    if (stays_inside(name) && holds(output.folder / name, content)) continue;
    check_path(output.folder, name);
    changes.changed.push_back(name);
  }
  for (const auto& name : changes.listed) {
    if (changes.wanted.contains(name)) continue;
    check_path(output.folder, name);
    if (!fs::is_directory(output.folder / name)) changes.stale.push_back(name);
  }
  changes.manifest_changed = output.tracked && changes.listed != changes.wanted;
  return changes;
}

void list_paths(const Changes& changes, std::vector<fs::path>& paths) {
  for (const auto& name : changes.changed) paths.push_back(changes.output->folder / name);
  for (const auto& name : changes.stale) paths.push_back(changes.output->folder / name);
  if (changes.manifest_changed) paths.push_back(changes.output->folder / manifest_name);
}

// New files wait here, on the output's own file system, until all of them are whole.
class Staging {
 public:
  explicit Staging(const fs::path& folder) : lock_(folder), folder_(folder / staging_name) {
    fs::remove_all(folder_);  // Left by a run that was killed.
  }
  ~Staging() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;

  void add(const fs::path& target, const std::string& content) {
    if (moves_.empty()) fs::create_directory(folder_);
    const auto staged = folder_ / std::to_string(moves_.size());
    std::FILE* file = std::fopen(staged.c_str(), "wb");
    const bool written =
        file != nullptr && std::fwrite(content.data(), 1, content.size(), file) == content.size();
    if (file == nullptr || std::fclose(file) != 0 || !written) {
      fail(target, std::string("cannot be written: ") + std::strerror(errno) +
                       "; nothing was changed, so mend that and run again");
    }
    moves_.emplace_back(staged, target);
  }

  /// Moves into place all that was added, but for the last `held_back`.
  void publish(std::size_t held_back) {
    for (; published_ + held_back < moves_.size(); ++published_) {
      const auto& [staged, target] = moves_[published_];
      fs::create_directories(target.parent_path());
      fs::rename(staged, target);
    }
  }

 private:
  FolderLock lock_;
  fs::path folder_;
  std::vector<std::pair<fs::path, fs::path>> moves_;
  std::size_t published_ = 0;
};

void stage(const Changes& changes, Staging& staging) {
  const Output& output = *changes.output;
  for (const auto& name : changes.changed) {
    const auto status = fs::symlink_status(output.folder / name);
    if (fs::is_directory(status) ||
        (output.tracked && fs::exists(status) && !changes.listed.contains(name))) {
      fail(output.folder / name, "was not written by cubind; move it away or choose another --out");
    }
  }
  // The list first grows and only at the end shrinks, so a killed run leaves no file unlisted.
  if (changes.manifest_changed) {
    auto both = changes.listed;
    both.insert(changes.wanted.begin(), changes.wanted.end());
    staging.add(output.folder / manifest_name, manifest_text(both));
  }
  for (const auto& name : changes.changed) staging.add(output.folder / name, output.files.at(name));
  if (changes.manifest_changed) {
    staging.add(output.folder / manifest_name, manifest_text(changes.wanted));
  }
}

void remove_stale(const Changes& changes) {
  for (const auto& name : changes.stale) {
    fs::remove(changes.output->folder / name);
    std::error_code not_empty;
    for (auto parent = fs::path(name).parent_path(); !parent.empty() && !not_empty;
         parent = parent.parent_path()) {
      fs::remove(changes.output->folder / parent, not_empty);
    }
  }
}

}  // namespace

FolderLock::FolderLock(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  descriptor_ = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor_ < 0) {
    fail(folder, "cannot be used as a folder: " + (error ? error.message() : std::strerror(errno)) +
                     "; choose another");
  }
  // A file system without locks still gets whole files.
  while (::flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
  }
}

FolderLock::~FolderLock() { ::close(descriptor_); }

std::vector<fs::path> differences(const std::vector<Output>& outputs) {
  std::vector<fs::path> paths;
  for (const auto& output : outputs) list_paths(compare(output), paths);
  return paths;
}

std::vector<fs::path> write(const std::vector<Output>& outputs) {
  // Every run takes its locks in the order of the paths, so two runs cannot block each other.
  std::map<fs::path, const Output*> ordered;
  for (const auto& output : outputs) {
    if (!ordered.emplace(fs::weakly_canonical(output.folder), &output).second) {
      fail(output.folder, "would get two outputs at once; choose another --out");
    }
  }
  std::list<std::pair<Staging, Changes>> work;
  for (const auto& [folder, output] : ordered) {
    auto& [staging, changes] =
        work.emplace_back(std::piecewise_construct, std::tie(output->folder), std::tuple());
    changes = compare(*output);
    stage(changes, staging);
  }
  std::vector<fs::path> paths;
  for (auto& [staging, changes] : work) {
    staging.publish(changes.manifest_changed ? 1 : 0);
    remove_stale(changes);
    staging.publish(0);
    list_paths(changes, paths);
  }
  return paths;
}

}  // namespace cubind::render
