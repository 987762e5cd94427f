#include <cstdio>
#include <cstdlib>
#include <cubind/error.hpp>

#include "error_state.hpp"

namespace cubind {
namespace detail {

error_state* retain(error_state* state) noexcept {
  state->count.fetch_add(1, std::memory_order_relaxed);
  return state;
}

void release(error_state* state) noexcept {
  if (state->count.fetch_sub(1, std::memory_order_acq_rel) == 1) delete state;
}

failure failure_of(const error& cause) noexcept { return {retain(cause.state_)}; }

void raise(error_state* state) { raise(failure{retain(state)}); }

void raise(failure cause) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  throw error(cause);
#else
  std::fprintf(stderr, "cubind: %s\n", cause.state->message.c_str());
  std::abort();
#endif
}

}  // namespace detail

error::error(const error& other) noexcept
    : std::exception(other), state_(detail::retain(other.state_)) {}

error& error::operator=(const error& other) noexcept {
  if (this != &other) {
    detail::release(state_);
    state_ = detail::retain(other.state_);
  }
  return *this;
}

error::~error() { detail::release(state_); }

int error::code() const noexcept { return state_->code; }
const char* error::function() const noexcept { return state_->function.c_str(); }
const char* error::library() const noexcept { return state_->library.c_str(); }
const char* error::log() const noexcept { return state_->log.c_str(); }
const char* error::what() const noexcept { return state_->message.c_str(); }
bool error::is_from(const char* library_name) const noexcept {
  return state_->library == library_name;
}

}  // namespace cubind
