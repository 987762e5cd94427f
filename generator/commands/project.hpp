// The specs, templates and runtime that this cubind carries, and the libraries that a run is about.
#pragma once

#include "commands/console.hpp"
#include "parse/parse.hpp"
#include "render/engine.hpp"
#include "spec/specs.hpp"

namespace cubind::commands {

struct Project {
  /// For `own_specs` and `only`, see spec::Specs.
  explicit Project(const Console& to, const Words& own_specs = {}, const Words& only = {});

  /// Whether `root` belongs to an installation, which no command may change.
  bool is_installed() const;
  /// Our templates, under those of the user's folders.
  render::Engine engine(const Words& own_folders = {}) const;
  /// Parses a toolkit, or the one that it finds if `folder` is empty.
  parse::Parsed parse(const std::string& folder, bool with_comments = false,
                      const parse::Meanwhile& meanwhile = {}) const;

  const Console& console;
  const std::filesystem::path root;  ///< The folder with specs/, templates/, runtime/ and cmake/.
  const spec::Specs specs;
};

}  // namespace cubind::commands
