// Lays expanded C++ out as a person would, so that templates need not count columns or blank lines.
#pragma once

#include <string>
#include <string_view>

namespace cubind::render {

/// Drops `#if 1` and empty conditionals, joins neighbours with one condition, folds runs of blank
/// lines, and breaks lines that are over 100 columns.
std::string lay_out(std::string_view source);

}  // namespace cubind::render
