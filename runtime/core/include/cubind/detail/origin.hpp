// What an owner remembers of where it was made, so that it can release from anywhere.
#pragma once

#include <cubind/detail/abi.hpp>
#include <cubind/detail/config.hpp>
#include <type_traits>

namespace cubind::detail {

struct release_rule;
struct context_record;
struct life;

/// It names nothing by which one copy of cubind differs from another, since an owner may end in
/// another shared library than the one that made it.
struct origin {
  const context_record* context = nullptr;
  life* watched = nullptr;  ///< Counted.
  /// The thread, where that matters. For memory of a named stream, the ends so far.
  unsigned long long mark = 0;
  int process = 0;
  bool is_borrowed = false;
  /// If a graph allocates it, `capture_era` at that time, which is never zero.
  unsigned char captured_in = 0;
  bool has_lost_stream = false;
};

/// All that a release function needs. It is copied as bytes when its release is put off.
template <class Reference, class Release>
struct claim {
  Reference held;
  Release how;
};

/// What the wrapper of a release function learns from an owner that is moved into it.
struct handover {
  origin from;  ///< It watches nothing.
  bool is_from_owner = false;
  bool is_over = false;  ///< Nothing is left to release.
};

/// Tells an owner that a wrapper has made its thing this moment, in the current context.
struct just_made {};

/// It fills a new origin.
CUBIND_HIDDEN void remember(const release_rule& rule, const void* claimed, origin& from,
                            bool is_just_made) noexcept;

// Each of these uses the origin up.
CUBIND_HIDDEN void release(const release_rule& rule, void* claimed, const origin& from) noexcept;
CUBIND_HIDDEN handover hand_over(const release_rule& rule, void* claimed,
                                 const origin& from) noexcept;
CUBIND_HIDDEN void forget(const origin& from) noexcept;

/// A number that changes in the child of a fork.
CUBIND_HIDDEN int this_process() noexcept;

/// A generated `Release` has a rule. One that a user wrote is simply called.
template <class Release, class = void>
inline constexpr bool has_release_rule = false;
template <class Release>
inline constexpr bool has_release_rule<
    Release, std::enable_if_t<std::is_same_v<decltype(Release::rule), const release_rule>>> = true;

template <bool IsKept>
struct CUBIND_ABI_OF_OWNER origin_holder {};
template <>
struct origin_holder<true> {
  origin origin_;
};

}  // namespace cubind::detail
