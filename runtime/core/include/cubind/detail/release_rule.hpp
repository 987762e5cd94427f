// What an owner's release depends on. The tables are generated from "releases" in specs/.
#pragma once

#include <cstddef>
#include <cubind/detail/explain.hpp>
#include <cubind/unique.hpp>

namespace cubind::detail {

enum class context_rule : unsigned char {
  none,       ///< It has nothing to do with the driver.
  any,        ///< It is the driver's, and no context matters.
  outlived,   ///< It is released in the context that made it while that lasts, and else anywhere.
  current,    ///< It ends with the context that was current.
  of_memory,  ///< It ends with the context that its address names, if that names one.
  of_stream,
  held  ///< It is the context, which must be current.
};

/// What others must learn of a release.
enum class tracking_rule : unsigned char {
  none,
  context,
  stream,
  closure,     ///< Closures end with it.
  references,  ///< Calls can give its references away, so an owner releases only those left.
  shares,      ///< Each of many owners holds one count of a subject, which a call can give back.
  code,        ///< It may have a log of the JIT's, and its kernels may get earlier ones' handles.
  exit,        ///< It is only memory, of a library that cannot be called once it has shut down.
  // The rest are `exit` too.
  thread,  ///< A link, which only its own thread may release until `leaves_thread`.
  needed,  ///< The release of a `needy` thing may use it.
  needy    ///< Its release uses what the hook `needs` has named.
};

enum class stream_rule : unsigned char {
  none,
  legacy_default_stream,  ///< It is freed in a stream's order, and the null stream is the legacy
                          ///< one.
  per_thread_default_stream,  ///< The same, for the other default stream.
  unknown                     ///< The same, and null means that no stream was named.
};

/// For a release that waits for the device. Runs `work(argument)`, while no capture can begin in
/// the context that made the thing. If one is open, it keeps the release instead, and gives false.
CUBIND_HIDDEN bool between_captures(const release_rule& rule, const void* claimed,
                                    const origin& from, void (*work)(void*),
                                    void* argument) noexcept;

struct release_rule {
  const library_facts* facts;
  const symbol* called;
  context_rule context;
  tracking_rule tracking;
  stream_rule stream;
  bool upsets_capture;
  bool selects_device;                 ///< It may leave another context current.
  bool aborts;                         ///< `call` chooses between two functions.
  bool ends_last;                      ///< Releases that were put off may need it.
  decltype(between_captures)* around;  ///< Or null.
  // CUBIND_CLAIM gives the next four, and CUBIND_PART_OF_CLAIM the last two.
  int (*call)(const void* claimed);  ///< Gives the status.
  std::size_t size;
  std::size_t handle_offset;
  std::size_t handle_size;
  std::size_t extra_offset = 0;  ///< Of the stream, the count or the subject, or else zero.
  std::size_t extra_size = 0;
};

template <class Owner>
using claim_of = claim<typename Owner::reference, typename Owner::release_type>;

template <class Owner>
int call_release(const void* claimed) {
  const auto& [held, how] = *static_cast<const claim_of<Owner>*>(claimed);
  return how.status_of_release(held);
}

/// Makes a context current and lets this thread off the rules of capture, until it ends.
class CUBIND_HIDDEN surroundings {
 public:
  surroundings() noexcept = default;
  surroundings(const surroundings&) = delete;
  surroundings& operator=(const surroundings&) = delete;
  ~surroundings();

  void enter(const context_record& context, void* current) noexcept;
  /// Undoes a call that replaces the context that is current now.
  CUBIND_COLD void keep_current() noexcept;
  void relax_capture() noexcept;

 private:
  CUBIND_COLD void restore_current() const noexcept;

  void* pushed_ = nullptr;
  void* kept_ = nullptr;
  int capture_mode_ = -1;
  bool keeps_current_ = false;
};

/// Stands around the call in the wrapper of a release function.
class CUBIND_HIDDEN release_scope {
 public:
  template <class Reference, class Release, class... Others>
  explicit release_scope(const released<Reference, Release, Others...>& given) noexcept {
    if constexpr (has_release_rule<Release>) begin(Release::rule, &given.held_, given.terms_);
  }

  release_scope(const release_scope&) = delete;
  release_scope& operator=(const release_scope&) = delete;
  ~release_scope() {
    if (CUBIND_UNLIKELY(unfreed_ != nullptr)) free_nevertheless();
  }

  bool is_over() const noexcept { return is_over_; }
  /// The call has succeeded.
  void done() const noexcept;

 private:
  void begin(const release_rule& rule, const void* held, const handover& terms) noexcept;
  CUBIND_COLD void free_nevertheless() const noexcept;

  const release_rule* rule_ = nullptr;
  mutable const origin* unfreed_ = nullptr;  ///< Of an owner's memory, until a stream has taken it.
  word handle_ = 0;
  void* closures_ = nullptr;
  bool is_over_ = false;
  surroundings entered_;
};

/// Whether the context that made it has ended, or the process has forked.
CUBIND_HIDDEN bool has_ended(const origin& from) noexcept;

/// Waits for the work of that context, if it lasts, and leaves every capture valid.
CUBIND_HIDDEN CUBIND_COLD int wait_for_context(const origin& from) noexcept;

/// Whether this thread has a current context that works.
CUBIND_HIDDEN bool has_context() noexcept;

}  // namespace cubind::detail

#define CUBIND_CLAIM(owner, handle)                                                 \
  ::cubind::detail::call_release<owner>, sizeof(::cubind::detail::claim_of<owner>), \
      CUBIND_PART_OF_CLAIM(owner, handle)
#define CUBIND_PART_OF_CLAIM(owner, part)            \
  offsetof(::cubind::detail::claim_of<owner>, part), \
      sizeof(decltype(::cubind::detail::claim_of<owner>{}.part))
