// Many threads make the first call at once.
#include <atomic>
#include <cubind/driver/raw.hpp>
#include <thread>
#include <vector>

int main() {
  namespace raw = cubind::driver::raw;
  constexpr int count = 32;
  std::atomic<int> waiting{count};
  std::atomic<int> succeeded{0};
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (int i = 0; i < count; ++i) {
    threads.emplace_back([&, i] {
      // Relaxed, so that the test's own counters order nothing for the sanitizer.
      waiting.fetch_sub(1, std::memory_order_relaxed);
      while (waiting.load(std::memory_order_relaxed) > 0) std::this_thread::yield();
      int version = 0;
      if ((i % 2 == 0 || raw::driver_get_version.available()) &&
          raw::driver_get_version(&version) == CUDA_SUCCESS && version == 12020) {
        succeeded.fetch_add(1, std::memory_order_relaxed);
      }
    });
  }
  for (auto& thread : threads) thread.join();
  return succeeded == count ? 0 : 1;
}
