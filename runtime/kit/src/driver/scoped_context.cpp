// Pushes and pops the guard's context.
#include <cubind/kit/scoped_context.hpp>

#include "call.hpp"

namespace cubind {
inline namespace CUBIND_TOOLKIT_NAMESPACE {
namespace driver {

using detail::checked_call;

result<scoped_context> scoped_context::try_create(context borrowed) {
  if (!borrowed) return detail::refuse("scoped_context", "the context is null");
  const auto pushed = checked_call(raw::ctx_push_current, borrowed.native());
  if (!pushed) return pushed.error();
  scoped_context guard;
  guard.pushed_ = borrowed;
  return {std::move(guard)};
}

result<scoped_context> scoped_context::try_create(device owner) {
  CUcontext primary = nullptr;
  auto done = checked_call(raw::init, 0U);
  if (done) done = checked_call(raw::device_primary_ctx_retain, &primary, owner.native());
  if (!done) return done.error();

  scoped_context guard;
  guard.retained_ = owner;
  guard.is_retained_ = true;
  if (done = checked_call(raw::ctx_push_current, primary); !done) return done.error();
  guard.pushed_ = primary;
  return {std::move(guard)};
}

scoped_context::scoped_context(scoped_context&& other) noexcept
    : pushed_(std::exchange(other.pushed_, context())),
      retained_(other.retained_),
      is_retained_(std::exchange(other.is_retained_, false)) {}

scoped_context::~scoped_context() {
  CUcontext popped = nullptr;
  if (pushed_) raw::ctx_pop_current(&popped);
  if (is_retained_) raw::device_primary_ctx_release(retained_.native());
}

}  // namespace driver
}  // namespace CUBIND_TOOLKIT_NAMESPACE
}  // namespace cubind
