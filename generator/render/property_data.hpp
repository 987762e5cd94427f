// A library's properties, as the templates see them.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "plan/properties/subjects.hpp"

namespace cubind::render {

/// Adds `properties` to a library's data, and `subjects` and `views` to each of its handles.
void add_property_data(const plan::Properties& properties, nlohmann::json& library);

}  // namespace cubind::render
