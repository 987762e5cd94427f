// Bindings that no release of cubind has had are compiled before they are written: no test of ours
// has.
#pragma once

#include "commands/major.hpp"
#include "commands/project.hpp"

namespace cubind::commands {

/// Throws InputError, with the name to change, if they do not compile against the toolkit.
void require_own_bindings_compile(const Project& project, const parse::Toolkit& toolkit,
                                  const Major& major, const Files& tree);

}  // namespace cubind::commands
