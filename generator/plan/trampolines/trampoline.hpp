// The plan of one trampoline: a name that the headers lack, and that leads to one that they have.
#pragma once

#include "spec/trampolines.hpp"

namespace cubind::plan {

struct TrampolineStage {
  spec::Stage kind;
  std::string guard;
};

struct Trampoline {
  spec::TrampolineNote note;
  std::string name;
  std::string target;
  bool per_mode = false;                ///< Depends on the default stream mode.
  std::vector<TrampolineStage> stages;  ///< Those that this major passes through.
  std::string forwards;                 ///< The guard of all but the last; empty if there are none.

  bool is_alias() const { return note.schedule.empty(); }
  std::optional<ir::Release> start_of(spec::Stage stage) const {
    for (const auto& [kind, release] : note.schedule) {
      if (kind == stage) return release;
    }
    return std::nullopt;
  }
};

}  // namespace cubind::plan
