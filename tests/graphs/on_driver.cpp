// Skips the program where there is no GPU, and tests what only a GPU can show.
#include <cstdio>
#include <cstdlib>
#include <future>

#include "fixture.hpp"

void prepare_driver() {
  if (cubind::driver::try_init()) return;
  std::puts("skipped: there is no GPU");
  std::exit(77);
}

namespace {

/// Gives the runs and the ends of a host function and of a callback, as four digits.
int counts_behind_a_fault(api::stream stream) {
  const auto module = cu::module_load_data(
      ".version 8.0\n.target sm_75\n.address_size 64\n.visible .entry fault() { trap; }");
  const cu::function fault = cu::module_get_function(module, "fault");
  std::promise<void> queued;
  tally function, callback;
  api::launch_host_func(stream, [all = queued.get_future()] { all.wait(); });
  cu::raw::launch_kernel(fault.native(), 1, 1, 1, 1, 1, 1, 0, stream.native(), nullptr, nullptr);
  api::launch_host_func(stream, function.closure());
  api::stream_add_callback(stream, callback.closure());
  queued.set_value();
  if (api::try_stream_synchronize(stream) || !callback.has_ended_once()) return -1;
  return 1000 * function.runs + 100 * function.ends + 10 * callback.runs + callback.ends;
}

// A fault ruins the process.
TEST_F(Fixture, BehindAFaultACallbackRunsAndAHostFunctionLeaks) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(
      {
        cubind::on_release_failure([](const cubind::error&) {});
        std::_Exit(counts_behind_a_fault(stream) == 11 ? 0 : 1);
      },
      testing::ExitedWithCode(0), "");
}

}  // namespace
