// Renders a standalone loader from templates/loader/.
#pragma once

#include "plan/loader/loader.hpp"
#include "render/engine.hpp"
#include "support/output.hpp"

namespace cubind::render {

/// NAME.hpp and NAME.cpp; or, as a drop-in, NAME.h and NAME.c.
Files render_loader(const Engine& engine, const plan::Loader& loader, bool drop_in);

}  // namespace cubind::render
