// Limits on a template, far above real use. inja has none, and would overflow its stack.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace cubind::render {

inline constexpr std::size_t max_template_size = std::size_t{1} << 20U;
inline constexpr std::size_t max_output_size = std::size_t{64} << 20U;
inline constexpr std::size_t max_total_output_size = std::size_t{512} << 20U;
inline constexpr std::size_t max_steps = 50'000'000;  ///< Of one expansion.
inline constexpr long long max_range = 1'000'000;
inline constexpr std::size_t max_include_depth = 32;
inline constexpr std::size_t max_tag_size = 1000;
inline constexpr int max_block_depth =
    100;  ///< Each `else if` counts as a level, as it is in inja.

/// Throws InputError, naming the line, for a template beyond them.
void check_template_limits(const std::string& file, std::string_view text);

}  // namespace cubind::render
