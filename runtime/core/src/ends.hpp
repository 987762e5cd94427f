// Which streams and handles have ended, for the things whose release would use them.
#pragma once

#include <cubind/detail/release_rule.hpp>

namespace cubind::detail {

/// From now on, the end of this handle is noted. It gives the count of ends so far.
CUBIND_HIDDEN word watch_end_of(word handle) noexcept;
CUBIND_HIDDEN void note_end_of(word handle) noexcept;
/// Whether it has ended since `from` was marked. Of another copy's streams, this one knows nothing.
CUBIND_HIDDEN bool may_have_ended(word stream, const origin& from) noexcept;

/// Whether what this thing `needs` has ended, or what that needs in turn.
CUBIND_HIDDEN CUBIND_COLD bool lacks_what_it_needs(word handle) noexcept;
CUBIND_HIDDEN CUBIND_COLD void forget_need_of(word handle) noexcept;

}  // namespace cubind::detail
