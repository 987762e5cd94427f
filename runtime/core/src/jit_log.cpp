// The JIT writes its log only into a buffer that the options name, so this supplies one.
#include <cstdio>
#include <cubind/detail/hooks.hpp>
#include <mutex>
#include <vector>

#include "contexts.hpp"
#include "driver_calls.hpp"
#include "driver_log.hpp"
#include "error_state.hpp"
#include "handle_map.hpp"
#include "process.hpp"
#include "releasing.hpp"

namespace cubind::detail {

/// The driver keeps pointers to the arrays and to the text.
struct jit_log_options {
  jit_log_options(unsigned count, const void* given_ids, void** given_values) {
    const int* first = static_cast<const int*>(given_ids);
    if (count != 0 && (first == nullptr || given_values == nullptr)) return;
    bool asks_for_log = false;
    for (unsigned i = 0; i < count; ++i) {
      const int id = first[i];
      if (id == cuda::jit_error_log) log = static_cast<const char*>(given_values[i]);
      if (id == cuda::jit_error_log_size) capacity = static_cast<unsigned>(word(given_values[i]));
      asks_for_log |= id == cuda::jit_error_log || id == cuda::jit_error_log_size;
      has_outputs |= id == cuda::jit_threads_per_block || id == cuda::jit_wall_time ||
                     id == cuda::jit_info_log_size;
    }
    if (asks_for_log) return;
    constexpr std::size_t own_capacity = 8192;
    text.resize(capacity = own_capacity);
    log = text.data();
    ids.assign(first, first + count);
    values.assign(given_values, given_values + count);
    ids.insert(ids.end(), {cuda::jit_error_log, cuda::jit_error_log_size});
    values.insert(values.end(), {text.data(), pointer_from(capacity)});
  }

  std::string_view written() const {
    if (log == nullptr) return {};
    const void* end = std::memchr(log, '\0', capacity);
    return {log, end != nullptr ? static_cast<std::size_t>(static_cast<const char*>(end) - log)
                                : capacity};
  }

  const char* log = nullptr;
  std::size_t capacity = 0;
  bool has_outputs = false;  ///< The driver writes into the caller's values.
  std::string text;
  std::vector<int> ids;  ///< Empty where the caller's options serve.
  std::vector<void*> values;
};

namespace {

struct known_logs : locked_map {};

/// Puts `next` in the place of this handle's log, which the caller then owns.
jit_log_options* exchange_log(word handle, jit_log_options* next) noexcept {
  void* earlier = nullptr;
  with_locked<known_logs>([&](known_logs& known) {
    earlier = std::exchange(known.entries[handle], next);
    if (next == nullptr) known.entries.erase(handle);
  });
  return static_cast<jit_log_options*>(earlier);
}

// Any other status may mean that the image is no valid pointer.
bool has_read_the_code(failure cause) {
  const int code = cause.state->code;
  return code == cuda::invalid_ptx || code == cuda::unsupported_ptx_version ||
         code == cuda::no_binary_for_gpu || code == cuda::invalid_source;
}

}  // namespace

jit_log::jit_log(unsigned given, const void* given_ids, void** given_values)
    : count(given),
      ids(const_cast<void*>(given_ids)),
      values(given_values),
      own_(new jit_log_options(given, given_ids, given_values)) {
  if (own_->ids.empty() || own_->has_outputs) return;
  count = static_cast<unsigned>(own_->ids.size());
  ids = own_->ids.data();
  values = own_->values.data();
}

void jit_log::keep(void* made, bool is_complete) noexcept {
  if (made != nullptr) pass_over_log();  // Bad code is written of, though its library loads.
  // A library outlasts the caller's buffer, which has all that it will get.
  if (is_complete && own_->ids.empty()) {
    const std::string_view written = own_->written();
    own_->log = nullptr;
    without_throwing([&] {
      own_->text = written;
      own_->log = own_->text.data();
      own_->capacity = own_->text.size();
    });
  }
  delete exchange_log(made != nullptr ? word(made) : this_thread(), own_);
}

void drop_jit_log(word handle) noexcept { delete exchange_log(handle, nullptr); }

failure with_jit_log_of(failure cause, void* made) {
  const word handle = made != nullptr ? word(made) : this_thread();
  // A library is asked for names that it lacks, whatever its log says.
  if (cause.state->code != cuda::not_found) {
    auto& known = per_process<known_logs>();
    const std::lock_guard lock(known.mutex);
    const auto found = known.entries.find(handle);
    if (found != known.entries.end()) {
      cause = with_log(cause, static_cast<const jit_log_options*>(found->second)->written());
    }
  }
  if (made == nullptr) drop_jit_log(handle);
  return cause;
}

failure compile_library(const library_facts& facts, void* library) {
  void* module = nullptr;
  const int status = cuda::library_get_module(&module, library);
  if (status == cuda::success) return {nullptr};
  return explain(facts, cuda::library_get_module.described, status);
}

failure with_jit_log_of_image(failure cause, const void* image, unsigned count, const void* ids,
                              void** values) {
  if (!has_read_the_code(cause)) return cause;
  jit_log_options options(count, ids, values);
  void* module = nullptr;
  if (!options.ids.empty() &&
      cuda::module_load(&module, image, static_cast<unsigned>(options.ids.size()),
                        options.ids.data(), options.values.data()) == cuda::success) {
    cuda::module_unload(module);
  }
  pass_over_log();
  return with_log(cause, options.written());
}

failure with_jit_log_of_file(failure cause, const char* path) {
  std::FILE* file = has_read_the_code(cause) ? std::fopen(path, "rb") : nullptr;
  if (file == nullptr) return cause;
  std::fseek(file, 0, SEEK_END);
  const long size = std::ftell(file);
  std::rewind(file);
  std::string image(size > 0 ? static_cast<std::size_t>(size) : 0, '\0');
  const bool is_whole = std::fread(image.data(), 1, image.size(), file) == image.size();
  std::fclose(file);
  return is_whole ? with_jit_log_of_image(cause, image.c_str()) : cause;
}

}  // namespace cubind::detail
