// What the spelling of a C name says.
#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace cubind::ir {

/// Whether `name` starts with `prefix` as a whole word: `cuInit` does with `cu`, `cudaFree` not.
bool has_prefix(std::string_view name, std::string_view prefix);

/// The same, and it goes on as NVIDIA's functions do, with a capital: `cu_tools` does not.
inline bool looks_like(std::string_view name, std::string_view prefix) {
  return name.starts_with(prefix) && has_prefix(name, prefix) && name[prefix.size()] >= 'A' &&
         name[prefix.size()] <= 'Z';
}

/// `cuCtxCreate_v3` gives `cuCtxCreate` and 3. A name without a suffix is version 1.
std::pair<std::string, int> split_version(const std::string& name);

}  // namespace cubind::ir
