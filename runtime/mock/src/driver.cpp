// The model of the driver as a whole: initialisation, its version, errors and entry points.
#include "state.hpp"

namespace cubind_mock {
namespace {

CUBIND_MODEL(cuInit, nothing, unsigned flags) {
  CUBIND_REQUIRE(!state().is_shut_down, DEINITIALIZED);
  CUBIND_REQUIRE(flags == 0, INVALID_VALUE);
  CUBIND_REQUIRE(!state().devices.empty(), NO_DEVICE);
  state().is_initialised = true;
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuDriverGetVersion, nothing, int* version) { return give(version, state().version); }

CUBIND_MODEL(cuGetErrorName, nothing, CUresult status, const char** name) {
  CUBIND_PASS_ON(give(name, status_name(status)));
  return *name != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

// The words of the name, "out of memory": the driver's own sentences are in no header.
CUBIND_MODEL(cuGetErrorString, nothing, CUresult status, const char** text) {
  static auto* const texts = new std::map<int, std::string>{{CUDA_SUCCESS, "no error"}};
  CUBIND_PASS_ON(model_cuGetErrorName(status, text));
  std::string& words = (*texts)[status];
  if (words.empty()) {
    for (const char c : std::string_view(*text).substr(sizeof "CUDA_ERROR")) {
      words += c == '_' ? ' ' : static_cast<char>(c | ' ');
    }
  }
  return give(text, words.c_str());
}

/// In the order of CUdriverProcAddressQueryResult, which 11.x lacks.
enum class Search { found, no_such_name, version_too_low };

CUresult entry_point(const char* name, void** address, int version, cuuint64_t flags,
                     Search& search) {
  CUBIND_REQUIRE(name != nullptr && address != nullptr && version <= state().version,
                 INVALID_VALUE);
  CUBIND_REQUIRE(flags <= CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, INVALID_VALUE);
  const Entry* best = nullptr;
  bool is_known = false;
  bool has_first_form = false;
  for (auto at = table().lower_bound(name); at != table().end() && at->first.rfind(name, 0) == 0;
       ++at) {
    const Entry& entry = *at->second;
    const Symbol& symbol = entry.exported.legacy;
    if (symbol.name == nullptr || at->first.substr(0, at->first.rfind("_v")) != name) continue;
    has_first_form |= at->first == name;
    if (!is_present(entry, symbol)) continue;
    is_known = true;
    if (symbol.needs > version) continue;
    if (best == nullptr || symbol.needs > best->exported.legacy.needs) best = &entry;
  }
  *address = nullptr;
  if (best == nullptr && is_known && !has_first_form) {
    return unmodelled(std::string("a form of ") + name + " older than that of these headers");
  }
  search = best != nullptr ? Search::found
           : is_known      ? Search::version_too_low
                           : Search::no_such_name;
  if (best == nullptr) return CUDA_SUCCESS;
  const Export& found = best->exported;
  const bool is_per_thread =
      flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM && is_present(*best, found.per_thread);
  return give(address, (is_per_thread ? found.per_thread : found.legacy).address);
}

#if CUDA_VERSION >= 12000
CUBIND_MODEL(cuGetProcAddress, nothing, const char* name, void** address, int version,
             cuuint64_t flags, CUdriverProcAddressQueryResult* result) {
  Search search{};
  CUBIND_PASS_ON(entry_point(name, address, version, flags, search));
  return give_if_wanted(result, search);
}
#else
CUBIND_MODEL(cuGetProcAddress, nothing, const char* name, void** address, int version,
             cuuint64_t flags) {
  Search search{};
  CUBIND_PASS_ON(entry_point(name, address, version, flags, search));
  return search == Search::found ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}
#endif

}  // namespace
}  // namespace cubind_mock
