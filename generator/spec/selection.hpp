// Finds what the names of a list mean in one major, reading only the histories that they need.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "spec/specs.hpp"

namespace cubind::spec {

struct ChosenFunction {
  std::string listed;     ///< The name or the symbol, as the list has it.
  ir::Function function;  ///< For an explicit symbol: that symbol alone, with no per-thread one.
  ir::Release since;
  std::optional<ir::Release> older;  ///< The last release to declare it, if the newest does not.
};

/// What a list takes from one library.
struct Chosen {
  const Library* spec = nullptr;
  /// The major's newest release, and types that only the older functions among the chosen use.
  ir::Library declared;
  std::vector<ChosenFunction> functions;
  std::vector<std::string> others;  ///< Types, enumerators and constants.
};

struct Selection {
  std::vector<Chosen> libraries;  ///< Each after those it depends on.
  std::vector<std::string> notices;
};

/// Reads a list. Throws InputError with every name that cannot be had.
Selection select(const Specs& specs, const LoaderSpec& loader, int major,
                 const std::filesystem::path& file);

}  // namespace cubind::spec
