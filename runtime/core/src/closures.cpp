#include "closures.hpp"

#include <cstdio>
#include <cubind/detail/closure.hpp>

#include "contexts.hpp"
#include "driver_calls.hpp"
#include "handle_map.hpp"
#include "process.hpp"

namespace cubind::detail {
namespace {

struct kept_closures : locked_map {};  // The newest of each handle.

std::atomic<bool> has_kept_closures{false};

CUBIND_COLD void print_thrown([[maybe_unused]] const char* function,
                              [[maybe_unused]] const std::exception_ptr& thrown) noexcept {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  try {
    std::rethrow_exception(thrown);
  } catch (const std::exception& known) {
    std::fprintf(stderr, "cubind: a callback of %s threw: %s\n", function, known.what());
  } catch (...) {
    std::fprintf(stderr, "cubind: a callback of %s threw\n", function);
  }
#endif
}

}  // namespace

std::exception_ptr run_guarded(void (*work)(void*), void* argument) noexcept {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  try {
    work(argument);
  } catch (...) {
    return std::current_exception();
  }
#else
  work(argument);
#endif
  return nullptr;
}

void run_closure(closure_block& block, const char* function, void (*work)(void*),
                 void* argument) noexcept {
  if (!block.runs_once) ++block.holders;  // It may unregister itself.
  if (const auto thrown = run_guarded(work, argument)) print_thrown(function, thrown);
  let_go_of_closure(&block);
}

void let_go_of_closure(void* block) noexcept {
  auto* const kept = static_cast<closure_block*>(block);
  if (--kept->holders == 0) kept->destroy(kept);
}

void* graph_capturing(void* stream, stream_rule mode) noexcept {
  if (stream == nullptr && mode == stream_rule::per_thread_default_stream)
    stream = pointer_from(cuda::per_thread_stream);
  if (word(stream) <= cuda::legacy_stream) return nullptr;
  int capture = 0;
  void* graph = nullptr;
  if (cuda::stream_capture_info(stream, &capture, nullptr, &graph, nullptr, nullptr, nullptr) ==
      cuda::no_function) {
    cuda::older_stream_capture_info(stream, &capture, nullptr, &graph, nullptr, nullptr);
  }
  return capture != 0 ? graph : nullptr;
}

// A node refers to the closure already, so where this fails, it has to leak.
failure keep_with_graph(closure_block* block, void* graph, const library_facts& facts) {
  void* object = nullptr;
  if (const int status = cuda::user_object_create(&object, block, let_go_of_closure, 1,
                                                  cuda::no_destructor_sync)) {
    return explain(facts, cuda::user_object_create.described, status);
  }
  if (const int status = cuda::graph_retain_user_object(graph, object, 1, cuda::move_user_object))
    return explain(facts, cuda::graph_retain_user_object.described, status);
  return {nullptr};
}

// What C code released has left its entry behind, and leaks.
void keep_with_handle(closure_block* block, word handle, bool joins_others) noexcept {
  has_kept_closures = true;
  with_locked<kept_closures>([&](kept_closures& kept) {
    void* const earlier = std::exchange(kept.entries[handle], block);
    if (joins_others) block->earlier = static_cast<closure_block*>(earlier);
  });
}

void* take_closures(word handle) noexcept {
  void* closures = nullptr;
  if (!has_kept_closures) return closures;
  with_locked<kept_closures>([&](kept_closures& kept) {
    const auto found = kept.entries.find(handle);
    if (found != kept.entries.end()) closures = std::exchange(found->second, nullptr);
  });
  return closures;
}

void drop_closures(void* closures, const origin& from) noexcept {
  wait_for_context(from);
  for (auto* block = static_cast<closure_block*>(closures); block != nullptr;)
    let_go_of_closure(std::exchange(block, block->earlier));
}

}  // namespace cubind::detail
