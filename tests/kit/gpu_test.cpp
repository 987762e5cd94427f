// What only a real driver can show: ordering, waiting, capture and parameter information.
#include <gmock/gmock.h>

#include <array>
#include <cubind/driver.hpp>
#include <thread>

#include "support/gpu.hpp"

namespace cu = cubind::driver;
using cu::memory_kind;
using testing::HasSubstr;

void fill_and_launch_per_thread(cu::array<unsigned>& values, cu::function kernel);

namespace {

// late(unsigned* out, unsigned long long cycles) spins, and then writes 7.
constexpr const char* ptx = R"(
.version 7.0
.target sm_70
.address_size 64
.visible .entry late(.param .u64 out, .param .u64 cycles) {
  .reg .u64 %a, %end, %now;
  .reg .pred %p;
  ld.param.u64 %a, [out];
  ld.param.u64 %end, [cycles];
  mov.u64 %now, %clock64;
  add.u64 %end, %end, %now;
spin:
  mov.u64 %now, %clock64;
  setp.lt.u64 %p, %now, %end;
  @%p bra spin;
  st.u32 [%a], 7;
  ret;
})";
constexpr unsigned long long long_time = 100'000'000;
constexpr memory_kind kinds[] = {memory_kind::device, memory_kind::pinned, memory_kind::managed,
                                 memory_kind::stream_ordered};

class Kit : public testing::Test {
 protected:
  template <class T>
  void expect_fills(const T& value) {
    for (const memory_kind kind : kinds) {
      EXPECT_TRUE(cu::array<T>(1001, value, stream, kind).to_host(stream) ==
                  std::vector<T>(1001, value));
    }
  }

  cu::unique_module code = cu::module_load_data(ptx);
  cu::function late = cu::module_get_function(code, "late");
  cu::unique_stream stream = cu::stream_create(cu::stream_flags::non_blocking);
  cu::launch_config one = cu::launch_config(1, 1).stream(stream);
};

TEST_F(Kit, FillsAnyElementInAnyMemory) {
  expect_fills<short>(0x0102);
  expect_fills(1.5F);
  expect_fills(0.1);
  expect_fills(std::array<char, 3>{1, 2, 3});
  expect_fills(std::array<int, 100>{1, 2, 3});
}

TEST_F(Kit, DestructorWaitsForWorkOnAStreamThatIsGone) {
  for (const memory_kind kind : kinds) {
    auto finished = cu::event_create();
    {
      auto brief = cu::stream_create(cu::stream_flags::non_blocking);
      cu::array<unsigned> values(1, brief, kind);
      cu::launch(late, cu::launch_config(1, 1).stream(brief), values, long_time);
      cu::event_record(finished, brief);
      brief.reset();
      EXPECT_EQ(cu::raw::event_query(finished.native()), CUDA_ERROR_NOT_READY);
    }
    EXPECT_EQ(cu::raw::event_query(finished.native()), CUDA_SUCCESS) << static_cast<int>(kind);
  }
}

TEST_F(Kit, HostViewWaitsAndOrderedResetDoesNot) {
  cu::array<unsigned> pinned(1, stream, memory_kind::pinned);
  cu::launch(late, one, pinned, long_time);
  EXPECT_EQ(pinned.host_view(stream)[0], 7U);

  cu::array<unsigned> pooled(1, stream, memory_kind::stream_ordered);
  cu::launch(late, one, pooled, long_time);
  pooled.reset(stream);
  EXPECT_EQ(cu::raw::stream_query(stream.native()), CUDA_ERROR_NOT_READY);
  cu::stream_synchronize(stream);
}

TEST_F(Kit, OrdersOneStreamAfterAnother) {
  auto other = cu::stream_create(cu::stream_flags::non_blocking);
  cu::array<unsigned> values(1, stream);
  cu::launch(late, one, values, long_time);
  cu::detail::order_streams(stream.native(), other.native()).value();
  EXPECT_EQ(values.to_host(other)[0], 7U);
}

TEST_F(Kit, WorksOnAThreadWithoutAContext) {
  std::thread([&] {
    EXPECT_EQ(cu::array<int>(1, 5, stream).to_host(stream)[0], 5);
    EXPECT_FALSE(cu::ctx_get_current());
  }).join();
}

TEST_F(Kit, LeavesACaptureValid) {
  cu::array<double> values(9, stream);
  cu::array<int> unrelated(9, stream);
  cu::stream_begin_capture(stream, cu::stream_capture_mode::global);
  values.fill(0.1, stream);
  unrelated.reset();
  EXPECT_THAT(values.try_to_host(stream).error().what(), HasSubstr("capturing"));
  auto graph = cu::stream_end_capture(stream);
  EXPECT_EQ(values.to_host(stream)[8], 0);
  auto replay = cu::graph_instantiate(graph);
  cu::graph_launch(replay, stream);
  EXPECT_EQ(values.to_host(stream), std::vector<double>(9, 0.1));
}

TEST_F(Kit, EachFileHasItsOwnDefaultStream) {
  cu::array<unsigned> values(1, stream);
  cu::stream_synchronize(stream);
  cu::stream_begin_capture(CU_STREAM_PER_THREAD, cu::stream_capture_mode::global);
  fill_and_launch_per_thread(values, late);
  auto graph = cu::stream_end_capture(CU_STREAM_PER_THREAD);
  EXPECT_EQ(cu::graph_get_nodes(graph).size(), 2U);

  values.fill(1, cu::stream());
  cu::launch(late, cu::launch_config(1, 1), values, long_time);
  EXPECT_EQ(cu::raw::stream_query(CU_STREAM_LEGACY), CUDA_ERROR_NOT_READY);
  EXPECT_EQ(values.to_host(cu::stream())[0], 7U);
}

TEST_F(Kit, ChecksFunctionsAndLibraryKernels) {
  auto library = cu::library_load_data(ptx);
  const auto check = [&](auto kernel) {
    cu::array<unsigned> values(1, stream);
    EXPECT_THAT(cu::try_checked_launch(kernel, one, 1, 0ULL).error().what(),
                HasSubstr("parameter 0 of late has 8 bytes, and its argument has 4"));
    EXPECT_THAT(cu::try_checked_launch(kernel, one, values).error().what(),
                HasSubstr("parameter 1 of late"));
    cu::checked_launch(kernel, cu::occupancy_launch_config(kernel, 1).stream(stream), values, 0ULL);
    EXPECT_EQ(values.to_host(stream)[0], 7U);
    EXPECT_FALSE(cu::try_occupancy_block_size(kernel, 1 << 30));
  };
  check(late);
  check(cu::library_get_kernel(library, "late"));
}

}  // namespace
