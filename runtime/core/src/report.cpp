#include <cubind/detail/report.hpp>

#include "error_state.hpp"
#include "platform.hpp"

namespace cubind::detail {
namespace {

failure start(const char* function, const status_facts& status, std::string_view cause) {
  std::string message = function;
  message += " failed: ";
  message += status.name != nullptr ? status.name : "status";
  message.append(" (").append(std::to_string(status.code)).append(")");
  const bool repeats_name = status.name != nullptr && cause == status.name;
  if (!cause.empty() && !repeats_name) message.append(": ").append(cause);
  return make_failure(status.code, status.library, function, message, {});
}

std::string why_not_loaded(const library& owner, const status_facts& status) {
  std::string cause;
  open_library(owner, &cause);
  return std::string("the ") + status.library + " library could not be loaded (" + cause + "); " +
         (owner.system ? "install the NVIDIA driver"
                       : "install it, or put its folder on the library search path");
}

std::string why_missing(const symbol& called, const status_facts& status) {
  std::string text =
      std::string("the installed ") + status.library + " library has no " + called.exported;
  if (called.needs == 0) return text + "; install the release that its header came with";
  const int installed = status.installed_version != nullptr ? status.installed_version() : 0;
  text += status.installed_version != nullptr ? std::string("; it needs ") + status.library + ' '
                                              : "; it needs that of CUDA ";
  text += release_text(called.needs) + " or newer";
  if (installed != 0) text += ", and " + release_text(installed) + " was found";
  return text;
}

std::string why_stub(const symbol& called) {
  void* handle = load_acquire(called.owner->handle);
  const std::string file = handle != nullptr ? file_of(handle, called.exported) : "";
  return (file.empty() ? "the library found" : file) +
         " is the toolkit's stub, which is only for linking; take its folder off the library"
         " search path, and install the NVIDIA driver";
}

// Takes over the count of `cause`.
failure extended(failure cause, std::string_view joint, std::string_view more,
                 std::string_view log) {
  const error old(cause);
  const std::string message = std::string(old.what()).append(joint).append(more);
  return make_failure(old.code(), old.library(), old.function(), message, log);
}

}  // namespace

std::string release_text(int version) {
  return std::to_string(version / 1000) + '.' + std::to_string(version % 1000 / 10);
}

failure call_failed(const symbol& called, const status_facts& status) {
  if (!load_acquire(called.bound) && find(called).address == nullptr) {
    const bool is_open = load_acquire(called.owner->handle) != nullptr;
    return start(called.name, status,
                 is_open ? why_missing(called, status) : why_not_loaded(*called.owner, status));
  }
  if (status.from_stub) return start(called.name, status, why_stub(called));
  return start(called.name, status, status.description != nullptr ? status.description : "");
}

failure call_refused(const char* function, const status_facts& status, std::string_view why) {
  return start(function, status, why);
}

std::string wrong_length_text(const char* parameter, std::size_t given, std::size_t wanted) {
  return std::string(parameter) + " has " + std::to_string(given) +
         " elements, and this call needs " + std::to_string(wanted);
}

failure with_note(failure cause, std::string_view note) {
  return extended(cause, "; ", note, cause.state->log);
}

failure with_log(failure cause, std::string_view log) {
  return extended(cause, log.empty() ? "" : "\n", log, log);
}

}  // namespace cubind::detail
