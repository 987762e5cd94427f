// The path of every call: the log, then a fault, a replacement or the model.
#include "state.hpp"

#include <cstdio>
#include <exception>

namespace cubind_mock {
namespace {

constexpr auto requires_newer_driver = static_cast<CUresult>(36);  // 12.x does not name it.

/// The replacements that this thread is inside.
struct Replacing {
  explicit Replacing(const Entry& replaced) : entry(&replaced), outer(innermost) {
    innermost = this;
  }
  Replacing(const Replacing&) = delete;
  ~Replacing() { innermost = outer; }

  static bool includes(const Entry& wanted) {
    const Replacing* at = innermost;
    while (at != nullptr && at->entry != &wanted) at = at->outer;
    return at != nullptr;
  }

  static inline thread_local const Replacing* innermost = nullptr;
  const Entry* entry;
  const Replacing* outer;
};

Entry& entry_for(const char* symbol) {
  auto& entry = table()[symbol];
  if (!entry) entry = std::make_shared<Entry>();
  return *entry;
}

const Symbol& symbol_of(const Entry& entry, std::string_view name) {
  return name == entry.exported.legacy.name ? entry.exported.legacy : entry.exported.per_thread;
}

std::string text_of(const Argument& argument) {
  using Form = Argument::Form;
  if (argument.form == Form::other) return "{...}";
  if (argument.form == Form::real) return std::to_string(*static_cast<float*>(argument.address));
  std::uint64_t bits = 0;  // CUDA runs on little-endian machines only.
  std::memcpy(&bits, argument.address, argument.size);
  if (argument.form == Form::string && bits != 0) return native<const char*>(bits);
  if (argument.form == Form::signed_number) {
    return std::to_string(argument.size == 4 ? static_cast<std::int32_t>(bits)
                                             : static_cast<std::int64_t>(bits));
  }
  const bool is_number = argument.form == Form::unsigned_number && !is_made_up(bits);
  return is_number ? std::to_string(bits) : hexadecimal(bits);
}

mock::call record(const Entry& entry, const char* symbol,
                  std::initializer_list<Argument> arguments) {
  mock::call made{entry.exported.name, symbol, {}};
  std::string_view names = entry.exported.parameters;
  for (const Argument& argument : arguments) {
    const std::size_t end = names.find(", ");
    made.arguments.push_back({std::string(names.substr(0, end)),
                              {static_cast<const char*>(argument.address), argument.size},
                              text_of(argument)});
    if (end != std::string_view::npos) names.remove_prefix(end + 2);
  }
  return made;
}

// The user's code runs unlocked, so that it may call the driver or wait for another thread. The
// caller is C, and cannot be unwound.
CUresult run_users_code(Lock& lock, const Entry& entry, std::function<CUresult()> code) {
  lock.unlock();
  CUresult status = CUDA_ERROR_UNKNOWN;
  std::string thrown;
#if defined(__cpp_exceptions)
  try {
    status = code();
  } catch (const std::exception& error) {
    thrown = std::string("an exception (") + error.what() + ")";
  } catch (...) {
    thrown = "an exception";
  }
#else
  status = code();
#endif
  code = nullptr;  // What it captured may call the driver as it goes.
  lock.lock();
  if (!thrown.empty()) {
    complain(std::string(entry.exported.name) + ": the test's code threw " + thrown +
             ", which cannot pass through C; the call returns CUDA_ERROR_UNKNOWN");
  }
  return status;
}

CUresult run_model(Lock& lock, const Entry& entry, void* const* arguments) {
  state().running = &entry;
  if (entry.model == nullptr) return unmodelled("this function");
  if (entry.needs != Needs::nothing) {
    CUBIND_REQUIRE(!state().is_shut_down, DEINITIALIZED);
    CUBIND_REQUIRE(state().is_initialised, NOT_INITIALIZED);
  }
  if (entry.needs == Needs::context) {
    CUBIND_PASS_ON(check_context());
  }
  const CUresult status = entry.model(arguments);
  if (!state().afterwards) return status;
  return run_users_code(lock, entry, [work = std::exchange(state().afterwards, nullptr), status] {
    work();
    return status;
  });
}

CUresult answer(Lock& lock, const Entry& entry, const mock::call& made, void* const* arguments) {
  if (!is_present(entry, symbol_of(entry, made.symbol))) return requires_newer_driver;
  Override& changed = state().overrides[&entry];
  if (const auto fault = changed.faults.find(++changed.calls); fault != changed.faults.end()) {
    return fault->second;
  }
  if (changed.always != CUDA_SUCCESS) return changed.always;
  if (changed.replacement) {
    const Replacing inside(entry);
    return run_users_code(lock, entry,
                          [with = changed.replacement, arguments] { return (*with)(arguments); });
  }
  if (entry.model == nullptr && state().fallback) {
    return run_users_code(lock, entry, [with = state().fallback, &made] { return (*with)(made); });
  }
  return run_model(lock, entry, arguments);
}

}  // namespace

std::string hexadecimal(std::uint64_t value) {
  char text[24];
  std::snprintf(text, sizeof text, "0x%llx", static_cast<unsigned long long>(value));
  return text;
}

std::map<std::string_view, std::shared_ptr<Entry>>& table() {
  static auto* const entries = new std::map<std::string_view, std::shared_ptr<Entry>>;
  return *entries;
}

Exports::Exports(std::initializer_list<Export> functions) {
  for (const Export& function : functions) {
    entry_for(function.legacy.name).exported = function;
    if (function.per_thread.name != nullptr) {
      table()[function.per_thread.name] = table()[function.legacy.name];
    }
  }
}

Model::Model(const char* symbol, Needs needs, CUresult (*run)(void* const*)) {
  Entry& entry = entry_for(symbol);
  entry.model = run;
  entry.needs = needs;
}

bool is_present(const Entry& entry, const Symbol& symbol) {
  return symbol.name != nullptr && symbol.needs <= state().version &&
         !state().overrides[&entry].removed;
}

CUresult enter(const char* symbol, std::initializer_list<Argument> arguments) noexcept {
  const Entry& entry = *table().at(symbol);
  std::vector<void*> addresses;
  for (const Argument& argument : arguments) addresses.push_back(argument.address);
  Lock lock;
  if (Replacing::includes(entry)) return run_model(lock, entry, addresses.data());
  const auto made = std::make_shared<mock::call>(record(entry, symbol, arguments));
  state().log.push_back(made);
  return made->status = answer(lock, entry, *made, addresses.data());
}

/// cubind's loader asks this before each call, and so keeps no address.
extern "C" CUBIND_VISIBLE int cubind_stand_in_has(const char* symbol) {
  const auto found = table().find(symbol);
  if (found == table().end() || found->second->exported.name == nullptr) return 0;
  const Lock lock;
  return is_present(*found->second, symbol_of(*found->second, symbol)) ? 1 : 0;
}

}  // namespace cubind_mock
