// `cubind parse`: one release's IR, a file for each library.
#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/project.hpp"
#include "ir/error.hpp"
#include "ir/json.hpp"
#include "render/output.hpp"

namespace cubind::cli {
namespace {

// A comment or a layout of someone's own makes it their file, though it may still be read as IR.
bool is_written_ir(const std::string& text) {
  try {
    return ir::to_json(ir::read_library(ir::Node::parse(text, ""))) == text;
  } catch (const ir::InputError&) {
    return false;
  }
}

}  // namespace

int run_parse(const ParseOptions& options) {
  const auto parsed = Project(options.specs, options.libraries).parse(options.toolkit);
  render::Output output{options.out, {}, false, is_written_ir};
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
