#include <gmock/gmock.h>

#include <atomic>
#include <cubind/driver.hpp>
#include <cubind/runtime.hpp>
#include <thread>

#include "driver/kernels.hpp"

namespace through_runtime {

namespace cu = cubind::driver;
namespace rt = cubind::runtime;

unsigned word_at(const void* address) {
  unsigned word = 0;
  rt::memcpy(&word, address, sizeof(word), rt::memcpy_kind::default_);
  return word;
}

template <class Argument>
unsigned run(rt::kernel kernel, Argument argument) {
  const auto out = rt::malloc(sizeof(unsigned));
  void* address = out;
  void* arguments[] = {&address, &argument};
  rt::launch_kernel(kernel.native(), 1, 1, arguments, 0, {});
  return word_at(out);
}

TEST(Runtime, AgreesWithTheDriverAboutItsDevice) {
  const rt::device device = rt::get_device();
  EXPECT_EQ(rt::get_device_properties(device).name, cu::device_get_name(device));
  EXPECT_EQ(rt::device_get_pci_bus_id(0), cu::device_get_pci_bus_id(device));
  EXPECT_EQ(rt::get_error_name(rt::status::not_ready), "cudaErrorNotReady");
}

TEST(Runtime, EachKindOfMemoryIsGivenBack) {
  const auto kind = [](const void* address) { return rt::pointer_get_attributes(address).type; };
  std::vector<const void*> addresses;
  {
    const auto device = rt::malloc(64);
    const auto managed = rt::malloc_managed(64);
    const auto pinned = rt::host_alloc(64, rt::host_alloc_flags::portable);
    const auto pitched = rt::malloc_3d({64, 2, 2});
    addresses = {device, managed, pinned, pitched->ptr};
    EXPECT_EQ(kind(device), cudaMemoryTypeDevice);
    EXPECT_EQ(kind(managed), cudaMemoryTypeManaged);
    EXPECT_EQ(kind(pinned), cudaMemoryTypeHost);
    EXPECT_EQ(kind(pitched->ptr), cudaMemoryTypeDevice);
  }
  for (const void* address : addresses) EXPECT_EQ(kind(address), cudaMemoryTypeUnregistered);
}

TEST(Runtime, SharesStreamsEventsGraphsAndPoolsWithTheDriver) {
  const auto stream = cu::stream_create();
  const auto done = rt::event_create_with_flags(rt::event_flags::disable_timing);
  const auto memory =
      rt::malloc_from_pool_async(4, cu::device_get_default_mem_pool(cu::device(0)), stream);
  rt::stream_begin_capture(stream, rt::stream_capture_mode::global);
  rt::memset_async(memory, 1, 4, stream);
  EXPECT_EQ(rt::stream_get_capture_info(stream).dependencies.size(), 1U);
  const auto graph = rt::stream_end_capture(stream);
  EXPECT_EQ(cu::graph_get_nodes(graph).size(), 1U);
  const auto executable = rt::graph_instantiate(graph);
  cu::graph_launch(executable, stream);
  rt::event_record(done, stream);
  cu::event_synchronize(done);
  EXPECT_TRUE(rt::event_query(done));
  EXPECT_EQ(word_at(memory), 0x01010101U);
}

TEST(Runtime, NotReadyIsNoLastErrorAndAFailureIs) {
  static_cast<void>(rt::try_get_last_error());
  const auto stream = rt::stream_create();
  std::atomic<bool> go{false};
  rt::launch_host_func(
      stream,
      [](void* flag) {
        while (!*static_cast<std::atomic<bool>*>(flag)) std::this_thread::yield();
      },
      &go);
  EXPECT_FALSE(rt::stream_query(stream));
  EXPECT_TRUE(rt::try_get_last_error());
  go = true;
  rt::stream_synchronize(stream);
  EXPECT_FALSE(rt::try_set_device(12345));
  EXPECT_FALSE(rt::try_get_last_error());
}

TEST(Runtime, GraphNodesReportTheirAllocation) {
  const auto graph = rt::graph_create();
  cudaMemAllocNodeParams allocation{};
  allocation.poolProps.allocType = cudaMemAllocationTypePinned;
  allocation.poolProps.location.type = cudaMemLocationTypeDevice;
  allocation.bytesize = 64;
  const auto allocate = rt::graph_add_mem_alloc_node(graph, {}, allocation);
  ASSERT_NE(allocation.dptr, nullptr);
  const auto release = rt::graph_add_mem_free_node(graph, {allocate}, allocation.dptr);
  EXPECT_EQ(rt::graph_mem_free_node_get_params(release), allocation.dptr);
  EXPECT_THAT(rt::graph_get_edges(graph).to, testing::ElementsAre(release));
}

TEST(Runtime, ALibrarysKernelReadsATexture) {
  const auto library = rt::library_load_data(kernels::ptx);
  EXPECT_EQ(rt::library_enumerate_kernels(library).size(), 2U);
  EXPECT_EQ(word_at(rt::library_get_global(library, "answer").address), 42U);
  EXPECT_EQ(run(rt::library_get_kernel(library, "store"), 5U), 5U);

  const unsigned texels[] = {10, 20, 30, 40};
  const auto memory = rt::malloc(sizeof(texels));
  rt::memcpy(memory, texels, sizeof(texels), rt::memcpy_kind::host_to_device);
  const auto format = rt::create_channel_desc(32, 0, 0, 0, rt::channel_format_kind::unsigned_);
  auto resource = cubind::zeroed<cudaResourceDesc>();
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {memory, format, sizeof(texels)};
  const auto texture = rt::create_texture_object(resource, {});
  EXPECT_EQ(run(rt::library_get_kernel(library, "fetch"), texture.native()), 30U);

  const auto array = rt::malloc_array(format, 4, 3, rt::array_flags::surface_load_store);
  const auto info = rt::array_get_info(array);
  EXPECT_EQ(info.extent.height, 3U);
  EXPECT_EQ(info.flags, rt::array_flags::surface_load_store);
}

}  // namespace through_runtime
