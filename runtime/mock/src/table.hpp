// The table of functions, and how a written model of one joins it.
#pragma once

#include "exports.hpp"

#include <cubind/mock.hpp>
#include <map>
#include <memory>
#include <string_view>

namespace cubind_mock {

namespace mock = cubind::mock;

/// What must hold before a model runs.
enum class Needs { nothing, init, context };

struct Entry {
  Export exported{};
  CUresult (*model)(void* const*) = nullptr;
  Needs needs = Needs::nothing;
};

/// By exported symbol; the two modes share an entry. It does not change once the library is loaded.
std::map<std::string_view, std::shared_ptr<Entry>>& table();

/// Whether the test's driver has this symbol of the entry.
bool is_present(const Entry& entry, const Symbol& symbol);

struct Model {
  Model(const char* symbol, Needs needs, CUresult (*run)(void* const*));
};

// The unnamed parameter makes the compiler check a model against the header's declaration.
template <auto Function, class... Parameters>
constexpr auto erased(CUresult (* /*declared*/)(Parameters...)) {
  static_assert(std::is_same_v<decltype(Function), CUresult (*)(Parameters...)>);
  return +[](void* const* arguments) {
    return mock::detail::unpack<Parameters...>(*Function, arguments,
                                               std::index_sequence_for<Parameters...>());
  };
}

}  // namespace cubind_mock

#define CUBIND_MOCK_TEXT(expanded) #expanded

// Opens the model of a function. It runs with the state locked.
#define CUBIND_MODEL(name, needs, ...)                                  \
  CUresult model_##name(__VA_ARGS__);                                   \
  CUBIND_BEGIN_QUIET                                                    \
  const Model joined_##name(CUBIND_MOCK_TEXT(name), Needs::needs,       \
                            erased<model_##name>(decltype(&::name){})); \
  CUBIND_END_QUIET                                                      \
  CUresult model_##name(__VA_ARGS__)

#define CUBIND_REQUIRE(condition, status) \
  if (!(condition)) return CUDA_ERROR_##status

#define CUBIND_PASS_ON(call) \
  if (const CUresult failure = (call); failure != CUDA_SUCCESS) return failure
