// The folder specs/, and the specs that a user adds to it.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>

#include "history/store.hpp"
#include "spec/selection.hpp"

namespace cubind::spec {

/// Every spec of a folder, each after those it depends on and otherwise by name.
std::vector<Library> read_library_specs(const std::filesystem::path& folder);

/// Safe to use from several threads.
class Specs {
 public:
  /// `root` holds specs/ and runtime/. `own` add libraries or replace ours. `only` names the
  /// libraries wanted, which bring those they depend on; empty means all.
  Specs(std::filesystem::path root, const Words& own, const Words& only);

  /// Each after those it depends on.
  const std::vector<Library>& all() const { return all_; }
  const std::vector<Library>& wanted() const { return wanted_; }
  Words prefixes() const;  ///< Of all.
  /// The folders of the user's specs, by library. Headers may stand there, and must be found.
  const std::map<std::string, std::filesystem::path>& own_folders() const { return own_folders_; }

  std::vector<int> majors() const;  ///< Those that are stored, ascending.
  /// Read once; null if it is not stored.
  std::shared_ptr<const history::History> history(const std::string& library, int major) const;

  /// Without a history or an axis, which `add_history` gives it. `unsaved` is what other majors
  /// are about to publish.
  LibrarySource source(const Library& library, int major,
                       std::map<int, Published> unsaved = {}) const;
  /// The stored one with these releases folded in; false if there is nothing of either.
  bool add_history(LibrarySource& source, int major, std::vector<ir::Library> arriving = {}) const;

  LoaderSpec loader() const;

 private:
  void add_own(const std::filesystem::path& file);
  void select(const Words& only);
  /// A file or folder under the root that belongs to a library; nothing if there is none.
  std::optional<std::filesystem::path> part_of(const std::string& library,
                                               const std::string& path) const;
  Promises promises(const std::string& library, int major, std::map<int, Published> by_major) const;

  std::filesystem::path root_;
  std::vector<Library> all_;
  std::vector<Library> wanted_;
  std::map<std::string, std::filesystem::path> own_folders_;
  Words whole_words_;
  Words mocked_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::shared_ptr<const history::History>> histories_;
};

/// Reads a list, and only the histories that it needs.
/// Throws InputError with every name that cannot be had.
Selection select(const Specs& specs, const LoaderSpec& loader, int major,
                 const std::filesystem::path& file);

}  // namespace cubind::spec
