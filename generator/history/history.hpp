// The releases of one major merged: each form of a declaration once, with the releases that have
// it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ir/ir.hpp"
#include "support/json.hpp"

namespace cubind::history {

struct Range {
  ir::Release since;
  std::optional<ir::Release> until;  ///< The first release without it; none if the newest has it.

  bool contains(ir::Release release) const {
    return since <= release && (!until || release < *until);
  }
  bool operator==(const Range&) const = default;
};

template <class Declaration>
struct Versioned {
  Declaration declaration;
  Range range;
  bool operator==(const Versioned&) const = default;
};

/// One library through one major. Lists are sorted by name, then by `since`.
struct History {
  std::string library;
  std::vector<ir::Release> releases;  ///< Ascending, and never empty.
  std::vector<Versioned<ir::Function>> functions;
  std::vector<Versioned<ir::Enum>> enums;
  std::vector<Versioned<ir::Record>> records;
  std::vector<Versioned<ir::Typedef>> typedefs;
  std::vector<Versioned<ir::Constant>> constants;
  std::vector<Versioned<ir::Skipped>> skipped;

  int major() const { return releases.front().major; }
  bool operator==(const History&) const = default;
};

/// `releases` are of one library and one major, in any order, and there is at least one.
History merge(std::vector<ir::Library> releases);

/// The IR of one release, as it was merged.
ir::Library extract(const History& history, ir::Release release);

/// Adds a release, or replaces the one with its number.
History fold(History history, ir::Library release);

std::string to_json(const History& history);
History read_history(const Node& root);

}  // namespace cubind::history
