// Reports the annotations of names that name nothing.
#include "plan/steps.hpp"

namespace cubind::plan {

void report_unused_names(Draft& draft) {
  const spec::Published& given = draft.names.published;
  for (const auto& [c_name, note] : draft.source.annotations.names) {
    if (!given.names.contains(c_name) && !draft.names.has_claimed(c_name))
      draft.findings.gone(c_name, note.source);
  }
  for (const auto& [c_name, note] : draft.source.annotations.prefixes) {
    if (!given.prefixes.contains(c_name)) draft.findings.gone(c_name, note.source);
  }
}

}  // namespace cubind::plan
