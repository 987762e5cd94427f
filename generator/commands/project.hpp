// The specs, templates and runtime that this cubind carries, and the libraries that a run is about.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "history/store.hpp"
#include "parse/parse.hpp"
#include "render/engine.hpp"

namespace cubind::commands {

class Project {
 public:
  /// `own_specs` add libraries or replace ours. `only` names the libraries wanted, which bring
  /// those they depend on; empty means all.
  explicit Project(const std::vector<std::string>& own_specs = {},
                   const std::vector<std::string>& only = {});

  /// The folder with specs/, templates/, runtime/ and cmake/.
  const std::filesystem::path& root() const { return root_; }
  /// Whether that folder belongs to an installation, which no command may change.
  bool is_installed() const;
  const history::Store& store() const { return store_; }
  /// Our templates, under those of the user's folders.
  render::Engine engine(const std::vector<std::string>& own_folders = {}) const;

  /// The libraries wanted, each after those it depends on.
  const std::vector<spec::Library>& libraries() const { return wanted_; }
  /// Those of every library, wanted or not.
  std::vector<std::string> prefixes() const;
  /// The spec whose macro gives the toolkit's version to this library.
  const spec::Library& version_source(const spec::Library& spec) const;
  /// A user's own spec file, which has no history and no published names; else nothing.
  std::optional<Node> own_spec(const std::string& library) const;

  /// Parses a toolkit, or the one that it finds if `folder` is empty. Notices go to stderr.
  parse::Parsed parse(const std::string& folder, bool with_comments = false) const;

 private:
  void add_own_spec(const std::filesystem::path& file);
  void select(const std::vector<std::string>& only);

  std::filesystem::path root_;
  history::Store store_;
  std::vector<spec::Library> all_;
  std::vector<spec::Library> wanted_;
  std::map<std::string, Node> own_specs_;
  std::vector<std::filesystem::path> own_folders_;
};

}  // namespace cubind::commands
