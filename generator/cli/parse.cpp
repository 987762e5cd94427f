// `cubind parse`: one release's IR, a file for each library.
#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/project.hpp"
#include "ir/json.hpp"
#include "render/output.hpp"

namespace cubind::cli {

int run_parse(const ParseOptions& options) {
  const auto parsed = Project(options.specs, options.libraries).parse(options.toolkit);
  render::Output output{options.out, {}, false};
  for (const auto& library : parsed.libraries) {
    output.files[library.library + ".json"] = ir::to_json(library);
  }
  render::write({output});
  for (const auto& library : parsed.libraries) {
    fmt::print("{} {}: {} functions, {} enums, {} records, {} typedefs, {} constants, {} skipped\n",
               library.library, library.release.text(), library.functions.size(),
               library.enums.size(), library.records.size(), library.typedefs.size(),
               library.constants.size(), library.skipped.size());
  }
  return exit_done;
}

}  // namespace cubind::cli
