// Renders one major's tree from templates/tree/.
//
// A template's path is its output's path. One with `{library}` in it is expanded for each library,
// and one with `{group}` for each group of functions. One that expands to nothing gives no file.
#pragma once

#include "plan/plan.hpp"
#include "render/comment.hpp"
#include "render/engine.hpp"
#include "support/output.hpp"

namespace cubind::render {

Files render_tree(const Engine& engine, const std::vector<plan::Library>& libraries,
                  const Comments& comments = {});

}  // namespace cubind::render
