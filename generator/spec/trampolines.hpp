// Names that lead to their replacements, as read from specs/trampolines/<library>.json.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ir/release.hpp"
#include "ir/type.hpp"
#include "support/json.hpp"

namespace cubind::spec {

enum class Stage { alias, deprecated, notice, removed };

struct TrampolineNote {
  std::string c_name;
  std::string c_target;
  /// Each stage with its first release, in order. Without any, it is a second name for good.
  std::vector<std::pair<Stage, ir::Release>> schedule;
  /// Those of the old function, where the target's differ and runtime/kit has the bodies.
  std::optional<std::vector<ir::Type>> parameters;
  Node source;
};

const char* word_of(Stage stage);

std::vector<TrampolineNote> read_trampolines(const Node& root);

}  // namespace cubind::spec
