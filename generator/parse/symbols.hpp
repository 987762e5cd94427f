// Which symbol the linker binds for each name that a C user can call, in one stream mode.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "ir/ir.hpp"
#include "parse/macros.hpp"
#include "parse/survey.hpp"

namespace cubind::parse {

struct Binding {
  std::string symbol;
  std::string signature;  ///< Only to compare, and only within one run.
  /// It is an inline function that does more than pass its arguments on to `symbol`.
  bool is_shim = false;
  /// The declarations behind the name, the one that users call first. They end with their survey.
  std::vector<const Declaration*> declarations;
};

struct Symbols {
  std::map<std::string, Binding> by_name;
  std::vector<ir::Skipped> skipped;
};

Symbols read_symbols(const Survey& survey, const Expansions& expansions, const std::string& prefix);

}  // namespace cubind::parse
