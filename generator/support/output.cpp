#include "support/output.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <list>
#include <set>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace cubind {
namespace {

namespace fs = std::filesystem;

constexpr const char* manifest_name = ".cubind-files";
constexpr const char* staging_name = ".cubind-staging";

[[noreturn]] void fail(const fs::path& path, const std::string& cause) {
  throw InputError(path.string() + ": " + cause);
}

bool stays_inside(const std::string& name) {
  for (const auto& part : split(name, '/')) {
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
         read_bytes(file, content.size()) == content;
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
    for (const auto& name : split(read_text(manifest), '\n')) {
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
    const auto status = fs::symlink_status(output.folder / name);
    if (fs::is_regular_file(status) || !fs::exists(status)) changes.stale.push_back(name);
  }
  changes.manifest_changed = output.tracked && changes.listed != changes.wanted;
  return changes;
}

void list_paths(const Changes& changes, std::vector<fs::path>& paths) {
  for (const auto& name : changes.changed) paths.push_back(changes.output->folder / name);
  for (const auto& name : changes.stale) paths.push_back(changes.output->folder / name);
  if (changes.manifest_changed) paths.push_back(changes.output->folder / manifest_name);
}

// New files wait here, on the output's own file system, until all of them are whole. So do the old
// ones that they replace, until every output is in place.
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

  /// `content` must last until `fill`.
  void write(const fs::path& target, const std::string& content) {
    Move& move = add(target);
    move.staged = next_name();
    move.content = &content;
  }

  void fill() const {
    in_parallel(moves_.size(), [&](std::size_t index) {
      const auto& [target, staged, kept, content] = moves_[index];
      if (content == nullptr) return;
      std::FILE* file = std::fopen(staged.c_str(), "wb");
      const bool written = file != nullptr && std::fwrite(content->data(), 1, content->size(),
                                                          file) == content->size();
      if (file == nullptr || std::fclose(file) != 0 || !written) {
        throw fs::filesystem_error("", target, std::error_code(errno, std::generic_category()));
      }
    });
  }

  void remove(const fs::path& target) { add(target); }

  void publish() {
    for (; published_ < moves_.size(); ++published_) {
      const Move& move = moves_[published_];
      try {
        if (move.staged.empty()) {
          fs::remove(move.target);
          remove_if_empty(move.target.parent_path());
          continue;
        }
        make_folders(move.target.parent_path());
        fs::rename(move.staged, move.target);
      } catch (const fs::filesystem_error& error) {
        const bool has_folder = fs::exists(move.target.parent_path());
        const fs::path blamed = (has_folder ? move.target : error.path1()).parent_path();
        throw fs::filesystem_error("", blamed, error.code());
      }
    }
  }

  /// Whether all that was published could be taken back.
  bool undo() {
    std::error_code error;
    for (; published_ > 0 && !error; --published_) {
      const Move& move = moves_[published_ - 1];
      if (move.kept.empty()) {
        fs::remove(move.target, error);
      } else {
        fs::create_directories(move.target.parent_path(), error);
        fs::rename(move.kept, move.target, error);
      }
    }
    for (; !made_.empty() && !error; made_.pop_back()) fs::remove(made_.back(), error);
    return !error;
  }

 private:
  struct Move {
    fs::path target;
    fs::path staged;  ///< Empty to remove the target.
    fs::path kept;    ///< A copy of the target; empty if there was none.
    const std::string* content = nullptr;
  };

  fs::path next_name() {
    std::error_code error;
    if (names_ == 0) fs::create_directory(folder_, error);
    if (error) throw fs::filesystem_error("", folder_.parent_path(), error);
    return folder_ / std::to_string(names_++);
  }

  Move& add(const fs::path& target) {
    Move& move = moves_.emplace_back(Move{target});
    if (fs::exists(target)) {
      fs::copy_file(target, move.kept = next_name());
      fs::last_write_time(move.kept, fs::last_write_time(target));
    }
    return move;
  }

  void make_folders(const fs::path& folder) {
    if (folder.empty() || fs::exists(folder)) return;
    make_folders(folder.parent_path());
    fs::create_directory(folder);
    made_.push_back(folder);
  }

  // It stops at the output's folder, which holds the staged files.
  static void remove_if_empty(const fs::path& folder) {
    std::error_code not_empty;
    fs::remove(folder, not_empty);
    if (!not_empty && folder.has_parent_path()) remove_if_empty(folder.parent_path());
  }

  FolderLock lock_;
  fs::path folder_;
  std::vector<Move> moves_;
  std::vector<fs::path> made_;
  std::size_t names_ = 0;
  std::size_t published_ = 0;
};

bool may_replace(const Changes& changes, const std::string& name) {
  const fs::path file = changes.output->folder / name;
  const auto status = fs::symlink_status(file);
  if (!fs::exists(status)) return true;
  if (!fs::is_regular_file(status)) return false;
  return changes.output->tracked ? changes.listed.contains(name)
                                 : changes.output->is_ours(read_text(file));
}

void stage(const Changes& changes, Staging& staging) {
  const Output& output = *changes.output;
  for (const auto& name : changes.changed) {
    if (!may_replace(changes, name)) {
      fail(output.folder / name, "was not written by cubind; move it away or choose another --out");
    }
  }
  // The list first grows and only at the end shrinks, so a killed run leaves no file unlisted.
  auto both = changes.listed;
  both.insert(changes.wanted.begin(), changes.wanted.end());
  const std::string grown = manifest_text(both);
  const std::string shrunk = manifest_text(changes.wanted);
  if (changes.manifest_changed) staging.write(output.folder / manifest_name, grown);
  for (const auto& name : changes.changed)
    staging.write(output.folder / name, output.files.at(name));
  for (const auto& name : changes.stale) staging.remove(output.folder / name);
  if (changes.manifest_changed) staging.write(output.folder / manifest_name, shrunk);
  staging.fill();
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

std::vector<fs::path> write_outputs(const std::vector<Output>& outputs) {
  // Every run takes its locks in the order of the paths, so two runs cannot block each other.
  std::map<fs::path, const Output*> ordered;
  for (const auto& output : outputs) {
    if (!ordered.emplace(fs::weakly_canonical(output.folder), &output).second) {
      fail(output.folder, "would get two outputs at once; choose another --out");
    }
  }
  std::list<std::pair<Staging, Changes>> work;
  std::set<fs::path, std::greater<>> new_folders;  // Inner ones first.
  try {
    for (const auto& [folder, output] : ordered) {
      for (auto outer = folder; !fs::exists(outer) && outer.has_parent_path();
           outer = outer.parent_path())
        new_folders.insert(outer);
      auto& [staging, changes] =
          work.emplace_back(std::piecewise_construct, std::tie(output->folder), std::tuple());
      changes = compare(*output);
      stage(changes, staging);
    }
    for (auto& [staging, changes] : work) staging.publish();
  } catch (const fs::filesystem_error& error) {
    bool is_undone = true;
    for (auto& [staging, changes] : work) is_undone = staging.undo() && is_undone;
    work.clear();
    std::error_code not_empty;
    for (const auto& folder : new_folders) fs::remove(folder, not_empty);
    fail(error.path1(), "cannot be written: " + error.code().message() +
                            (is_undone ? "; nothing was changed" : "; the output is half updated") +
                            ", so mend that and run again");
  }
  std::vector<fs::path> paths;
  for (const auto& [staging, changes] : work) {
    list_paths(changes, paths);
  }
  return paths;
}

}  // namespace cubind
