// cubind::unique: the move-only owner that a creating function returns.
#pragma once

#include <type_traits>
#include <utility>

namespace cubind {
namespace detail {
struct not_a_pointer {};
}  // namespace detail

/// `Reference` is what it holds, and converts to. `Release` says whether that is anything
/// (`holds`) and releases it (`operator()`), dropping the status: a destructor has nobody to tell.
template <class Reference, class Release>
class [[nodiscard]] unique : private Release {
  // A handle converts from its owner through a constructor of its own.
  using pointer =
      std::conditional_t<std::is_pointer_v<Reference>, Reference, detail::not_a_pointer>;

 public:
  using reference = Reference;
  using release_type = Release;

  constexpr unique() noexcept = default;
  /// Takes over something that was made elsewhere.
  constexpr explicit unique(Reference held, Release how = {}) noexcept
      : Release(how), held_(held) {}

  unique(unique&& other) noexcept : Release(other), held_(other.release()) {}
  unique& operator=(unique&& other) noexcept {
    if (this != &other) {
      reset();
      static_cast<Release&>(*this) = other;
      held_ = other.release();
    }
    return *this;
  }
  ~unique() { reset(); }

  constexpr Reference get() const noexcept { return held_; }
  constexpr Reference operator*() const noexcept { return held_; }
  constexpr const Reference* operator->() const noexcept { return &held_; }
  constexpr explicit operator bool() const noexcept { return Release::holds(held_); }

  constexpr operator pointer() const& noexcept { return held_; }
  operator pointer() const&& = delete;  // The owner is about to release it: keep it in a variable.

  /// The C handle, still owned.
  constexpr auto native() const noexcept { return held_.native(); }

  /// The stream protocol, for an owner of a stream.
  template <class Held = Reference>
  constexpr auto cuda_stream() const noexcept -> decltype(std::declval<Held>().cuda_stream()) {
    return held_.cuda_stream();
  }

  /// Gives it up without releasing it.
  Reference release() noexcept {
    static_cast<Release&>(*this) = {};
    return std::exchange(held_, Reference{});
  }

  /// Releases it now.
  void reset() noexcept {
    const Release how = *this;
    const Reference held = release();
    if (how.holds(held)) how(held);
  }

 private:
  Reference held_{};
};

/// The parameter of a function that releases. It takes a reference, or an owner that is moved in;
/// an owner that would release a second time does not compile.
template <class Reference, class... Releases>
class released {
  template <class T>
  static std::true_type is_owner(const volatile T*, typename T::release_type* = nullptr);
  static std::false_type is_owner(...);

 public:
  template <class From,
            std::enable_if_t<
                std::is_convertible_v<From, Reference> &&
                    !decltype(is_owner(std::declval<std::remove_reference_t<From>*>()))::value,
                int> = 0>
  constexpr released(From&& held) noexcept  // NOLINT(bugprone-forwarding-reference-overload)
      : held_(std::forward<From>(held)) {}

  template <class Release, std::enable_if_t<(std::is_same_v<Release, Releases> || ...), int> = 0>
  released(unique<Reference, Release>&& owner) noexcept : held_(owner.release()) {}

  template <class Held, class Release>
  released(const unique<Held, Release>&) = delete;  // Pass std::move(owner), or owner.release().

  constexpr Reference get() const noexcept { return held_; }

 private:
  Reference held_;
};

}  // namespace cubind
