// Every function that CUDA 13 retyped, and names that it dropped, each in one spelling. That this
// file compiles for both majors is half of the test; a GPU shows that it means the same.
#include <cubind/driver.hpp>
#include <cubind/runtime.hpp>
#include <vector>

#include "support/gpu.hpp"

namespace {

namespace cu = cubind::driver;
namespace rt = cubind::runtime;

constexpr std::size_t size = 1 << 16;

// The two libraries' graph functions are found by their arguments.
template <class Graph, class Parameters>
void check_edges(Graph graph, Parameters& empty_node) {
  const auto first = graph_add_node(graph, {}, empty_node);
  const auto second = graph_add_node(graph, {first}, empty_node);
  const auto third = graph_add_node(graph, {}, empty_node);
  graph_add_dependencies(graph, {second}, {third});
  EXPECT_EQ(graph_get_edges(graph).from.size(), 2U);
  EXPECT_EQ(graph_node_get_dependencies(third), std::vector{second});
  EXPECT_EQ(graph_node_get_dependent_nodes(first), std::vector{second});
  graph_remove_dependencies(graph, {first}, {second});
  EXPECT_EQ(graph_get_edges(graph).to, std::vector{third});
}

TEST(OneSource, GraphEdges) {
  auto for_driver = cubind::zeroed<CUgraphNodeParams>();
  for_driver.type = CU_GRAPH_NODE_TYPE_EMPTY;
  const auto one = cu::graph_create();
  check_edges(cu::graph(one), for_driver);
  EXPECT_NE(cu::graph_instantiate_with_flags(one).native(), nullptr);

  auto for_runtime = cubind::zeroed<cudaGraphNodeParams>();
  for_runtime.type = cudaGraphNodeTypeEmpty;
  const auto other = rt::graph_create();
  check_edges(rt::graph(other), for_runtime);
}

TEST(OneSource, Capture) {
  const auto stream = rt::stream_create();
  rt::stream_begin_capture(stream, rt::stream_capture_mode::global);
  const cu::graph graph = cu::stream_get_capture_info(stream).graph;
  cu::stream_update_capture_dependencies(stream, {cu::graph_add_empty_node(graph, {})});
  EXPECT_EQ(rt::stream_get_capture_info(stream).dependencies.size(), 1U);
  rt::stream_update_capture_dependencies(stream, {rt::graph_add_empty_node(graph, {})});
  EXPECT_EQ(cu::stream_get_capture_info(stream).dependencies.size(), 2U);
  CUBIND_BEGIN_QUIET
  EXPECT_EQ(cu::stream_get_capture_info_v2(stream).dependencies.size(), 2U);
  EXPECT_EQ(rt::stream_get_capture_info_v3(stream).dependencies.size(), 2U);
  CUBIND_END_QUIET
  EXPECT_EQ(rt::stream_end_capture(stream).native(), graph.native());
}

TEST(OneSource, Contexts) {
  const cu::context outer = cu::ctx_get_current();
  {
    const auto context = cu::ctx_create({}, cu::device_get(0));
    EXPECT_EQ(cu::ctx_get_current().native(), context.native());
  }
  CUBIND_BEGIN_QUIET {
    const auto context = cu::ctx_create_v3({}, {}, cu::device_get(0));
    EXPECT_EQ(cu::ctx_get_current().native(), context.native());
  }
  rt::thread_set_limit(rt::limit::stack_size, 4096);
  rt::thread_synchronize();
  CUBIND_END_QUIET
  EXPECT_EQ(rt::device_get_limit(rt::limit::stack_size), 4096U);
  EXPECT_EQ(cu::ctx_get_current(), outer);
}

TEST(OneSource, DevicesAndLocations) {
  const auto stream = rt::stream_create();
  const auto memory = cu::mem_alloc_managed(size, cu::mem_attach_flags::global);
  const auto* address = reinterpret_cast<const void*>(memory.native());  // NOLINT(*-int-to-ptr)
  const auto expect_at = [&](int device) {
    rt::stream_synchronize(stream);
    for (const auto attribute : {CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION,
                                 CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION}) {
      int found = -9;
      cu::raw::mem_range_get_attribute(&found, sizeof found, attribute, memory.native(), size);
      EXPECT_EQ(found, device) << attribute;
    }
  };
  const auto by_driver = cu::memory_advise::set_preferred_location;
  const auto by_runtime = rt::memory_advise::set_preferred_location;

  for (const cu::device device : {cu::device_get(0), cu::constants::device_cpu}) {
    cu::mem_advise(memory, size, by_driver, device);
    cu::mem_prefetch_async(memory, size, device, stream);
    expect_at(device.native());
  }
  for (const int device : {0, rt::constants::cpu_device_id}) {
    rt::mem_advise(address, size, by_runtime, device);
    rt::mem_prefetch_async(address, size, device, stream);
    expect_at(device);
  }
  const CUmemLocation gpu{CU_MEM_LOCATION_TYPE_DEVICE, 0};
  cu::mem_advise(memory, size, by_driver, gpu);
  cu::mem_prefetch_async(memory, size, gpu, 0, stream);
  expect_at(0);
  const cudaMemLocation host{cudaMemLocationTypeHost, 0};
  rt::mem_advise(address, size, by_runtime, host);
  rt::mem_prefetch_async(address, size, host, 0, stream);
  expect_at(-1);
}

// Each copy carries the first byte one slot further.
TEST(OneSource, Batches) {
  const auto stream = rt::stream_create();
  const auto memory = cu::mem_alloc(5);
  const cu::device_ptr base = memory;
  auto* bytes = reinterpret_cast<char*>(base.native());  // NOLINT(*-int-to-ptr)
  std::vector<char> host{7, 0, 0, 0, 0};
  cu::memcpy_htod(base, host);
  cu::ctx_synchronize();

  auto attributes = cubind::zeroed<CUmemcpyAttributes>();
  attributes.srcAccessOrder = CU_MEMCPY_SRC_ACCESS_ORDER_STREAM;
  cu::memcpy_batch_async({base + 1}, {base}, {1}, {attributes}, {0}, stream);

  auto others = cubind::zeroed<cudaMemcpyAttributes>();
  others.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  const std::vector<void*> sources{bytes + 1};
  rt::memcpy_batch_async({bytes + 2}, sources, {1}, {others}, {0}, stream);

  auto copy = cubind::zeroed<CUDA_MEMCPY3D_BATCH_OP>();
  copy.src.type = copy.dst.type = CU_MEMCPY_OPERAND_TYPE_POINTER;
  copy.src.op.ptr.ptr = (base + 2).native();
  copy.dst.op.ptr.ptr = (base + 3).native();
  copy.extent = {1, 1, 1};
  copy.srcAccessOrder = CU_MEMCPY_SRC_ACCESS_ORDER_STREAM;
  cu::memcpy_3d_batch_async({copy}, 0, stream);

  auto last = cubind::zeroed<cudaMemcpy3DBatchOp>();
  last.src.type = last.dst.type = cudaMemcpyOperandTypePointer;
  last.src.op.ptr.ptr = bytes + 3;
  last.dst.op.ptr.ptr = bytes + 4;
  last.extent = {1, 1, 1};
  last.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  rt::memcpy_3d_batch_async({last}, 0, stream);

  rt::stream_synchronize(stream);
  cu::memcpy_dtoh(host, base);
  EXPECT_EQ(host, std::vector<char>(5, 7));
}

}  // namespace
