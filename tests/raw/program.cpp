// The program that raw_test runs: its argument says what to do, and it prints what happened.
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <cubind/driver/api.hpp>
#include <cubind/nvrtc/raw.hpp>
#include <string_view>

void caller_12_legacy();
void caller_12_per_thread();
void caller_13_legacy();
void caller_13_per_thread();

namespace {

namespace cu = cubind::driver;

// Runs before any other static initialiser of the program, and after every other destructor.
struct Outermost {
  bool enabled = std::getenv("CALL_OUTSIDE_MAIN") != nullptr;
  Outermost() noexcept {
    if (enabled) std::printf("= %d, ", cu::raw::init(0));
  }
  ~Outermost() {
    if (enabled) std::printf("= %d", cu::raw::mem_free(0));
  }
};
const Outermost outermost __attribute__((init_priority(101)));

template <class Function>
Function* symbol(void* library, const char* name) {
  return reinterpret_cast<Function*>(dlsym(library, name));
}

void use_plugins(const char* first, const char* second) {
  void* a = dlopen(first, RTLD_NOW);
  void* b = dlopen(second, RTLD_NOW);
  symbol<int()>(a, "free_through_plugin")();
  symbol<int()>(b, "free_through_plugin")();
  dlclose(a);
  std::printf(dlopen(first, RTLD_NOW | RTLD_NOLOAD) == nullptr ? "unloaded " : "still loaded ");
  symbol<int()>(b, "free_through_plugin")();
  try {
    symbol<void()>(b, "fail_through_plugin")();
  } catch (const cubind::error& error) {
    std::printf("caught %s", error.function());
  }
}

}  // namespace

int main(int /*count*/, char** arguments) {
  const std::string_view action = arguments[1];
  if (action == "free") {
    std::printf("available %d, ", cu::raw::mem_free.available());
    std::printf("= %d", cu::raw::mem_free(0));
  } else if (action == "missing") {
    std::printf("available %d, ", cu::raw::ctx_record_event.available());
    std::printf("= %d, ", cu::raw::ctx_record_event(nullptr, nullptr));
    std::printf("%s", cu::try_ctx_record_event({}, {}).error().what());
  } else if (action == "init") {
    std::printf("%s", cu::try_init().error().what());
  } else if (action == "modes") {
    for (auto* caller :
         {caller_12_legacy, caller_12_per_thread, caller_13_legacy, caller_13_per_thread}) {
      caller();
      std::printf("\n");
    }
  } else if (action == "plugins") {
    use_plugins(arguments[2], arguments[3]);
  } else if (action == "nvrtc") {
    return cubind::nvrtc::raw::version.available() ? 0 : 1;
  }
  return 0;
}
