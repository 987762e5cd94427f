// Bindings of a user's own library are compiled before they are written: no test of ours has.
#pragma once

#include "cli/major.hpp"
#include "render/output.hpp"

namespace cubind::cli {

/// Throws InputError, with the name to change, if they do not compile against the toolkit.
void require_own_bindings_compile(const Project& project, const parse::Toolkit& toolkit,
                                  const Major& major, const render::Files& tree);

}  // namespace cubind::cli
