// The plan of one trampoline: a name that the headers lack, and that leads to one that they have.
#pragma once

#include <string>
#include <vector>

namespace cubind::plan {

struct TrampolineStage {
  std::string kind;  ///< "alias", "deprecated", "notice" or "removed".
  std::string guard;
};

struct Trampoline {
  std::string name;
  std::string c_name;
  std::string target;
  std::string c_target;
  bool is_alias = false;  ///< A second name for good, with no stages.
  bool per_mode = false;  ///< Depends on the default stream mode.

  // The release at which each stage starts; empty for one that it does not have.
  std::string deprecated;
  std::string notice;
  std::string removed;
  std::vector<TrampolineStage> stages;  ///< Those that this major passes through.
  std::string forwards;                 ///< The guard of all but the last; empty if there are none.

  bool is_written = false;              ///< The target differs, so runtime/kit has the bodies.
  std::vector<std::string> parameters;  ///< If so: the C types of the old function.
};

}  // namespace cubind::plan
