// What a name means in a library's own headers, in any release of the major.
#pragma once

#include <string>

#include "history/history.hpp"

namespace cubind::plan {

/// Whether a macro may have this name, and would replace it wherever it stands.
bool may_be_macro(const history::History& history, const std::string& name);

/// Whether a C type has this name, so that anything else of the name would hide it.
bool is_c_type(const history::History& history, const std::string& name);

/// Whether a constant or an enumerator has this name.
bool is_c_value(const history::History& history, const std::string& name);

/// Whether a typedef of this name is a pointer to const.
bool points_to_const(const history::History& history, const std::string& name);

}  // namespace cubind::plan
