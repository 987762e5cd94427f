// What needs a release to fail on demand.
#include <cubind/mock.hpp>
#include <stdexcept>

#include "fixture.hpp"

namespace owners {
namespace {

namespace mock = cubind::mock;

TEST_F(Owners, AHandlerMayThrowAndMayEndOwners) {
  auto held = std::make_shared<cu::unique_event>(cu::event_create());
  int code = 0;
  cubind::on_release_failure([&code, held](const cubind::error& failure) {
    code = failure.code();
    held->reset();
    cubind::on_release_failure(nullptr);
    throw std::runtime_error("nobody hears of this");
  });
  mock::fail("cuMemFreeAsync", CUDA_ERROR_UNKNOWN);
  cu::mem_alloc_async(64, {}).reset();
  EXPECT_EQ(code, CUDA_ERROR_UNKNOWN);
  EXPECT_FALSE(*held);
  EXPECT_EQ(held.use_count(), 1);
}

// A free waits for the work, so the mock runs the second function on the thread that releases.
TEST_F(Owners, AnOwnerEndsInAHostFunctionThatAReleaseWaitsFor) {
  mock::defer_work();
  const auto stream = cu::stream_create();
  const auto first_has_run = cu::event_create();
  cu::unique_device_memory memory[] = {cu::mem_alloc(64), cu::mem_alloc(64)};
  const auto end = [](void* owner) { static_cast<cu::unique_device_memory*>(owner)->reset(); };
  cu::launch_host_func(stream, end, &memory[0]);
  cu::event_record(first_has_run, stream);
  cu::launch_host_func(stream, end, &memory[1]);
  cu::event_synchronize(first_has_run);
  EXPECT_THAT(take_failures(), testing::IsEmpty());
  EXPECT_FALSE(memory[1]);
  mock::defer_work(false);
}

TEST_F(Owners, WithoutAHandlerAFailureIsPrinted) {
  cubind::on_release_failure(nullptr);
  mock::fail("cuEventDestroy", CUDA_ERROR_UNKNOWN);
  testing::internal::CaptureStderr();
  cu::event_create().reset();
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr("cuEventDestroy failed"));
}

TEST_F(Owners, MemoryIsFreedThoughTheCaptureThatRefusedItHasEnded) {
  const auto pool = cu::device_get_default_mem_pool(cu::device(0));
  const auto before = pool.used_mem_current();
  const auto stream = cu::stream_create();
  auto memory = cu::mem_alloc_async(64, stream);
  mock::replace(cu::raw::mem_free_async, [&](CUdeviceptr address, CUstream on) {
    if (on != stream.native()) return cuMemFreeAsync(address, on);
    cuStreamBeginCapture(on, CU_STREAM_CAPTURE_MODE_RELAXED);
    const CUresult refused = cuMemFreeAsync(address, on);
    CUgraph graph = nullptr;
    cuStreamEndCapture(on, &graph);
    cuGraphDestroy(graph);
    return refused;
  });
  memory.reset();
  mock::restore(cu::raw::mem_free_async);
  EXPECT_EQ(pool.used_mem_current(), before);
}

TEST_F(Owners, TheMocksLogShowsNoBookkeeping) {
  mock::clear_log();
  cu::mem_alloc(64).reset();
  EXPECT_THAT(mock::calls(),
              testing::ElementsAre(testing::Field(&mock::call::function, "cuMemAlloc"),
                                   testing::Field(&mock::call::function, "cuMemFree")));
}

TEST_F(Owners, OneWithAReleaseOfTheUsersOwnIsSimplyCalled) {
  struct count_down {
    static bool holds(const int* held) { return held != nullptr; }
    void operator()(int* held) const { --*held; }
  };
  static_assert(sizeof(cubind::unique<int*, count_down>) == sizeof(int*));
  static_assert(sizeof(cu::stream) == sizeof(CUstream));
  int count = 1;
  cubind::unique<int*, count_down>(&count).reset();
  EXPECT_EQ(count, 0);
}

}  // namespace
}  // namespace owners
