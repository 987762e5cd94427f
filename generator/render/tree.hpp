// Renders one major's tree from templates/tree/.
//
// A template's path is its output's path. One with `{library}` in it is expanded for each library,
// and one with `{group}` for each group of functions. One that expands to nothing gives no file.
#pragma once

#include <vector>

#include "plan/plan.hpp"
#include "plan/properties/subjects.hpp"
#include "render/comment.hpp"
#include "render/engine.hpp"
#include "support/output.hpp"

namespace cubind::render {

/// `properties` is empty, or has an entry for each library. `with_kit` names the libraries that
/// runtime/kit adds to.
Files render_tree(const Engine& engine, const std::vector<const plan::Library*>& libraries,
                  const std::vector<std::string>& with_kit, const Comments& comments = {},
                  const std::vector<const plan::Properties*>& properties = {});

/// Expands one template, and lays the text out if `path` is that of C++ source.
std::string render_file(const Engine& engine, const std::string& name, const std::string& path,
                        const nlohmann::json& data);

}  // namespace cubind::render
