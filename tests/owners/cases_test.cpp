// Ownership that moves, and memory whose stream cannot take its free. They run on the mock too.
#include <atomic>
#include <chrono>
#include <future>
#include <thread>

#include "fixture.hpp"
#include "subject.hpp"

namespace owners {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::size_t two_mib = std::size_t{2} << 20U;
constexpr auto global_mode = cu::stream_capture_mode::global;

bool is_allocated(cu::device_ptr address) {
  return cu::try_mem_get_address_range(address).has_value();
}

std::size_t pool_use() {
  cu::ctx_synchronize();
  return cu::device_get_default_mem_pool(cu::device(0)).used_mem_current();
}

cu::unique_green_context new_green_context() {
  const cu::device device(0);
  const auto split = cu::dev_sm_resource_split_by_count(
      1, cu::device_get_dev_resource(device, cu::dev_resource_type::sm), {}, 16);
  return cu::green_ctx_create(cu::dev_resource_generate_desc(split.groups), device,
                              cu::green_ctx_create_flags::default_stream);
}

cu::unique_allocation_handle two_physical_mib() {
  auto properties = cubind::zeroed<CUmemAllocationProp>();
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  return cu::mem_create(two_mib, properties);
}

/// A user object that counts its destruction, which the driver runs on a thread of its own.
struct counted {
  cu::unique_user_object make(unsigned references = 1) {
    return cu::user_object_create(
        &ends, [](void* count) { ++*static_cast<std::atomic<int>*>(count); }, references);
  }
  int ends_after_a_while() const {
    for (int i = 0; i < 200 && ends == 0; ++i)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return ends;
  }
  std::atomic<int> ends{0};
};

class Captures : public Owners {
 protected:
  void SetUp() override {
    Owners::SetUp();
    stream = cu::stream_create();
    memory = cu::mem_alloc(4);
    graph = cu::graph_create();
  }
  void TearDown() override {
    graph.reset(), memory.reset(), stream.reset();
    Owners::TearDown();
  }
  void begin_in(cu::graph target) {
    cu::stream_begin_capture_to_graph(stream, target, {}, global_mode);
    cu::memset_d32_async(memory, 7, 1, stream);
  }

  cu::unique_stream stream;
  cu::unique_device_memory memory;
  cu::unique_graph graph;
};

TEST_F(Captures, Row34TheCallersGraphIsOnlyBorrowed) {
  begin_in(graph);
  EXPECT_EQ(cu::stream_end_capture(stream).get(), graph.get());
  begin_in(graph);
  cu::graph_destroy(cu::stream_end_capture(stream));
  EXPECT_EQ(cu::graph_get_nodes(graph).size(), 2U);
  cu::graph_destroy(std::move(graph));
}

TEST_F(Captures, AFailedCaptureTakesTheCallersGraphAlong) {
  begin_in(graph);
  EXPECT_FALSE(cu::try_mem_alloc(4));
  EXPECT_FALSE(cu::try_stream_end_capture(stream));
  const auto newer = cu::graph_create();
  graph.reset();
  EXPECT_TRUE(cu::try_graph_add_empty_node(newer, {}));
}

TEST_F(Captures, ACapturingStreamTakesTheCallersGraphAlong) {
  begin_in(graph);
  stream.reset();
  const auto newer = cu::graph_create();
  graph.reset();
  EXPECT_TRUE(cu::try_graph_add_empty_node(newer, {}));
}

TEST_F(Captures, AGraphWhoseOwnerEndsMeanwhileGoesToTheResult) {
  begin_in(graph);
  graph.reset();
  graph = cu::stream_end_capture(stream);
  EXPECT_EQ(cu::graph_get_nodes(graph).size(), 1U);
  subject result(std::move(graph), fate::outlives_context);
  result.function = spy_on<cu::raw::graph_destroy>(cu::raw::graph_destroy);
  watched = &result;
  result.owner.reset();
  watched = nullptr;
  EXPECT_EQ(result.calls.size(), 1U);
}

TEST_F(Captures, EarlierMemoryEndsWhileItsStreamOrTheLegacyOneCannotFreeIt) {
  const std::size_t before = pool_use();
  for (const cu::stream on :
       {stream.get(), cu::stream(), cu::stream(cu::constants::stream_per_thread)}) {
    auto earlier = cu::mem_alloc_async(64, on);
    cu::stream_begin_capture(stream, global_mode);
    std::thread([&] { earlier.reset(); }).join();
    EXPECT_TRUE(cu::try_stream_end_capture(stream));
    EXPECT_EQ(pool_use(), before);
  }
}

TEST_F(Captures, MemoryOfTheCaptureIsFreedByANode) {
  cu::stream_begin_capture(stream, global_mode);
  cu::mem_alloc_async(64, stream).reset();
  const auto captured = cu::stream_end_capture(stream);
  EXPECT_EQ(cu::graph_get_nodes(captured).size(), 2U);
}

TEST_F(Captures, MemoryOfACaptureThatFailsEndsInSilence) {
  cu::stream_begin_capture(stream, global_mode);
  auto during = cu::mem_alloc_async(64, stream);
  auto after = cu::mem_alloc_async(64, stream);
  EXPECT_FALSE(cu::try_mem_alloc(4));
  during.reset();
  EXPECT_FALSE(cu::try_stream_end_capture(stream));
  after.reset();
  EXPECT_THAT(take_failures(), testing::IsEmpty());
}

TEST_F(Captures, MemoryThatOutlivesItsCaptureAndEndsBeforeALaunchIsHeardOf) {
  cu::stream_begin_capture(stream, global_mode);
  auto scratch = cu::mem_alloc_async(64, stream);
  const auto captured = cu::stream_end_capture(stream);
  scratch.reset();
  EXPECT_THAT(take_failures(), ElementsAre(HasSubstr("end its owner before the capture ends")));
}

TEST_F(Captures, MemoryThatTheNamedStreamRefusesIsFreedNevertheless) {
  const std::size_t before = pool_use();
  auto earlier = cu::mem_alloc_async(64, stream);
  cu::stream_begin_capture(stream, global_mode);
  EXPECT_FALSE(cu::try_mem_free_async(std::move(earlier), stream));
  EXPECT_TRUE(cu::try_stream_end_capture(stream));
  auto elsewhere = cu::mem_alloc_async(64, {});
  std::thread([&] { EXPECT_FALSE(cu::try_mem_free_async(std::move(elsewhere), {})); }).join();
  EXPECT_EQ(pool_use(), before);
}

TEST_F(Captures, MemoryEndsWhileAnotherThreadBeginsAndEndsCaptures) {
  const std::size_t before = pool_use();
  std::vector<cu::unique_async_memory> blocks(300);
  for (auto& block : blocks) block = cu::mem_alloc_async(64, stream);
  auto evicted = std::async(std::launch::async, [&] { blocks.clear(); });
  while (evicted.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
    cu::stream_begin_capture(stream, global_mode);
    const auto captured = cu::try_stream_end_capture(stream);
    EXPECT_TRUE(captured) << captured.error().what();
  }
  EXPECT_EQ(pool_use(), before);
}

TEST_F(Captures, AnOwnerThatIsMovedIntoItsReleaseKeepsTheRule) {
  const cu::device_ptr address = memory;
  cu::stream_begin_capture(stream, global_mode);
  cu::mem_free(std::move(memory));
  EXPECT_TRUE(cu::try_stream_end_capture(stream));
  EXPECT_FALSE(is_allocated(address));
}

TEST_F(Owners, Row35ATextureIsDestroyedInItsOwnContextAlsoByHand) {
  const auto texture_of = [](cu::device_ptr at) {
    auto where = cubind::zeroed<CUDA_RESOURCE_DESC>();
    where.resType = CU_RESOURCE_TYPE_LINEAR;
    where.res.linear = {at.native(), CU_AD_FORMAT_FLOAT, 1, 1024};
    return cu::tex_object_create(where, cubind::zeroed<CUDA_TEXTURE_DESC>());
  };
  const auto first_memory = cu::mem_alloc(1024);
  auto first = texture_of(first_memory);
  const auto other = cu::ctx_create({}, cu::device(0));
  const auto second_memory = cu::mem_alloc(1024);
  const auto second = texture_of(second_memory);
  ASSERT_EQ(first.native(), second.native());
  cu::tex_object_destroy(std::move(first));
  EXPECT_TRUE(cu::try_tex_object_get_resource_desc(second));
}

TEST_F(Owners, Row36MemoryOfTheDefaultStreamEndsOnAThreadWithNoContext) {
  const std::size_t before = pool_use();
  auto memory = cu::mem_alloc_async(64, {});
  EXPECT_GT(pool_use(), before);
  std::thread([&] { memory.reset(); }).join();
  EXPECT_EQ(pool_use(), before);
}

TEST_F(Owners, MemoryOutlivesItsStream) {
  const std::size_t before = pool_use();
  auto stream = cu::stream_create();
  auto memory = cu::mem_alloc_async(64, stream);
  cu::stream_destroy(std::move(stream));
  memory.reset();
  EXPECT_EQ(pool_use(), before);
}

void outlive_a_guard() {
  const auto make = [] {
    const cu::scoped_context guard(cu::device(0));
    return std::tuple{cu::array<int>(64, cu::stream()), cu::mem_alloc(256), cu::stream_create()};
  };
  auto [array, memory, stream] = make();
  const cu::scoped_context next(cu::device(0));
  const cu::array<int> newer(64, cu::stream());
  const auto newer_memory = cu::mem_alloc(256);
  ASSERT_EQ(newer.device_data(), array.device_data());
  array.reset(cu::stream());
  cu::mem_free(std::move(memory));
  stream.reset();
  EXPECT_TRUE(is_allocated(newer) && is_allocated(newer_memory));
}

bool is_primary_active() { return cu::device_primary_ctx_get_state(cu::device(0)).active != 0; }

void release_the_primary_context_by_hand() {
  const cu::device device(0);
  auto other = cu::device_primary_ctx_retain(device);
  {
    const auto mine = cu::device_primary_ctx_retain(device);
    cu::device_primary_ctx_release(device);
  }
  EXPECT_TRUE(is_primary_active());
  other.reset();
  EXPECT_FALSE(is_primary_active());

  cu::device_primary_ctx_retain(device).release();
  other = cu::device_primary_ctx_retain(device);
  cu::device_primary_ctx_release(device);
  EXPECT_TRUE(is_primary_active());
  other.reset();
  EXPECT_FALSE(is_primary_active());
}

/// Once a process has used the runtime, its primary context never ends.
class NewProcess : public Owners {
 protected:
  void run(void (*test)()) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    context.reset();
    EXPECT_EXIT((test(), std::exit(HasFailure() || !take_failures().empty())),
                testing::ExitedWithCode(0), "");
  }
};

TEST_F(NewProcess, Row39ThingsOfAnEndedGuardLeaveNewerOnesAlone) { run(outlive_a_guard); }

TEST_F(NewProcess, Row43APrimaryContextIsReleasedOnce) { run(release_the_primary_context_by_hand); }

TEST_F(Owners, Row40WhatAGreenContextMadeOutlivesIt) {
  const std::size_t before = pool_use();
  auto green = new_green_context();
  auto stream = cu::green_ctx_stream_create(green, cu::stream_flags::non_blocking, 0);
  cu::array<int> array(64, cu::no_init, stream);
  cu::array<int> bound(64, cu::no_init, stream, cu::memory_kind::stream_bound);
  cu::ctx_push_current(cu::ctx_from_green_ctx(green));
  subject event(cu::event_create(), fate::ends_with_context);
  auto ordered = cu::mem_alloc_async(64, {});
  cu::ctx_pop_current();
  green.reset();

  const cu::device_ptr address = array;
  EXPECT_TRUE(is_allocated(address));
  array.reset(), bound.reset();
  std::thread([&] { ordered.reset(); }).join();
  EXPECT_FALSE(is_allocated(address));
  EXPECT_EQ(pool_use(), before);
  event.function = spy_on<cu::raw::event_destroy>(cu::raw::event_destroy);
  watched = &event;
  event.owner.reset();
  watched = nullptr;
  EXPECT_EQ(event.calls.size(), 1U);
}

TEST_F(Owners, AdoptedMemoryAndStreamsKnowTheirOwnContext) {
  const cu::device_ptr address = cu::mem_alloc(64).release();
  subject stream(cu::unique_stream(), fate::ends_with_context);
  const cu::stream made = cu::stream_create().release();
  auto other = cu::ctx_create({}, cu::device(0));
  cu::unique_device_memory memory(address);
  stream.owner = std::make_shared<cu::unique_stream>(made);
  other.reset();
  memory.reset();
  EXPECT_FALSE(is_allocated(address));
  stream.function = spy_on<cu::raw::stream_destroy>(cu::raw::stream_destroy);
  watched = &stream;
  stream.owner.reset();
  watched = nullptr;
  EXPECT_EQ(stream.calls.size(), 1U);
}

TEST_F(Owners, Row42AGraphKeepsWhatWasMovedIntoIt) {
  const auto move = static_cast<cu::user_object_retain_flags>(CU_GRAPH_USER_OBJECT_MOVE);
  for (const unsigned references : {1U, 3U}) {
    counted object;
    auto graph = cu::graph_create();
    {
      const auto owner = object.make(references);
      cu::graph_retain_user_object(graph, owner, 1, move);
    }
    EXPECT_EQ(object.ends_after_a_while(), 0);
    graph.reset();
    EXPECT_EQ(object.ends_after_a_while(), 1);
  }
}

TEST_F(Owners, AParentKeepsTheChildThatWasMovedIntoIt) {
  auto parent = cu::graph_create();
  auto child = cu::graph_create();
  auto parameters = cubind::zeroed<CUgraphNodeParams>();
  parameters.type = CU_GRAPH_NODE_TYPE_GRAPH;
  parameters.graph.graph = child.native();
  parameters.graph.ownership = CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE;
  cu::graph_add_node(parent, {}, parameters);
  parent.reset();
  const std::pair newer(cu::graph_create(), cu::graph_create());
  child.reset();
  EXPECT_TRUE(cu::try_graph_add_empty_node(newer.first, {}) &&
              cu::try_graph_add_empty_node(newer.second, {}));
}

TEST_F(Owners, Row43AReferenceIsReleasedOnce) {
  counted object;
  auto graph = cu::graph_create();
  {
    const auto owner = object.make();
    cu::graph_retain_user_object(graph, owner, 1);
    cu::user_object_retain(owner, 1);
    cu::user_object_release(owner, 1);
    cu::user_object_release(owner, 1);
  }
  EXPECT_EQ(object.ends_after_a_while(), 0);
  graph.reset();
  EXPECT_EQ(object.ends_after_a_while(), 1);
}

TEST_F(Owners, Row43AMappingIsUndoneOnce) {
  const auto range = cu::mem_address_reserve(two_mib, 0, {});
  const auto physical = two_physical_mib();
  auto mapping = cu::scoped_mem_map(range, two_mib, 0, physical);
  cu::mem_unmap(mapping, two_mib);
  mapping = cu::scoped_mem_map(range, two_mib, 0, physical);
  EXPECT_FALSE(cu::try_mem_map(range, two_mib, 0, physical))
      << "the first owner has undone the second";
  cu::mem_unmap(mapping, two_mib);
  cu::mem_map(mapping, two_mib, 0,
              physical);  // The owner undoes this one, or the range cannot end.

  std::vector<char> bytes(4096);
  const auto registered = cu::scoped_mem_host_register(bytes.data(), bytes.size());
  cu::mem_host_unregister(registered);
}

TEST_F(Owners, OneCallUndoesSeveralMappings) {
  const auto physical = two_physical_mib();
  // The second round has more owners than pages to ask about.
  for (const std::size_t others : {0U, 2000U}) {
    std::vector<cu::unique_graph> graphs(others);
    for (auto& graph : graphs) graph = cu::graph_create();
    const auto range = cu::mem_address_reserve(3 * two_mib, 0, {});
    const auto map = [&](std::size_t place) {
      return cu::scoped_mem_map(range.get() + place * two_mib, two_mib, 0, physical);
    };
    cu::unique_mapping old[] = {map(0), map(1), map(2)};
    cu::mem_unmap(range, 2 * two_mib);
    const auto newer = map(1);
    for (auto& mapping : old) mapping.reset();
    EXPECT_FALSE(cu::try_mem_map(newer, two_mib, 0, physical)) << "an old owner has undone it";
  }
}

TEST_F(Owners, AnUnfinishedLinkThatEndsElsewhereDoesNotCrashTheNext) {
  auto link = cu::link_create();
  std::thread([&] { link.reset(); }).join();
  EXPECT_THAT(take_failures(), ElementsAre(HasSubstr("only the thread that made it")));
  EXPECT_TRUE(cu::try_link_create());
}

TEST_F(Owners, Row48AFailedReleaseIsHeardOf) {
  const auto physical = two_physical_mib();
  auto range = cu::mem_address_reserve(two_mib, 0, {});
  const cu::device_ptr address = range;
  auto mapping = cu::scoped_mem_map(range, two_mib, 0, physical);
  range.reset();
  EXPECT_THAT(take_failures(), ElementsAre(AllOf(HasSubstr("cuMemAddressFree failed"),
                                                 HasSubstr("unmap the whole range"))));
  mapping.reset();
  cu::mem_address_free(address, two_mib);
}

}  // namespace
}  // namespace owners
