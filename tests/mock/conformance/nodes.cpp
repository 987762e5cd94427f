// Nodes that are added by hand, and their parameters.
#include "nodes.hpp"

namespace {

TEST_F(Nodes, AKernelNodeCopiesItsArguments) {
  node = add_digit(graph, 1);
  digit = 9;
  CUDA_KERNEL_NODE_PARAMS kept{};
  GIVES(kept.func, append, graph_kernel_node_get_params(node, &kept));
  ASSERT_NE(kept.kernelParams, nullptr);
  SAME(*static_cast<unsigned*>(kept.kernelParams[1]), 1);
  HOLDS(kept.gridDimX == 1 && kept.blockDimZ == 1 && kept.extra == nullptr);
  SAME(digits(), 1);

  const std::uint64_t buffer[] = {address, 2};
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, const_cast<std::uint64_t*>(buffer),
                   CU_LAUNCH_PARAM_BUFFER_SIZE, &(size = 12), CU_LAUNCH_PARAM_END};
  CUDA_KERNEL_NODE_PARAMS packed = appending(9);
  packed.extra = extra;
  FAILS(INVALID_VALUE, graph_kernel_node_set_params(node, &packed));
  packed.kernelParams = nullptr;
  size = sizeof buffer;
  HOLDS(raw::graph_kernel_node_set_params(node, &packed) != CUDA_SUCCESS);
  size = 12;
  WORKS(graph_kernel_node_set_params(node, &packed));
  WORKS(graph_kernel_node_get_params(node, &kept));
  WORKS(graph_add_kernel_node(&node, graph, &node, 1, &kept));
  SAME(digits(), 1);
  instantiate();
  SAME(digits(), 22);
  packed.blockDimX = 2048;
  FAILS(INVALID_VALUE, graph_add_kernel_node(&node, graph, nullptr, 0, &packed));
}

TEST_F(Nodes, AKernelNodeTakesALibrarysKernel) {
  CUlibrary library = nullptr;
  CUDA_KERNEL_NODE_PARAMS wanted = appending(7);
  wanted.func = nullptr;
  WORKS(library_load_data(&library, node_kernels, nullptr, nullptr, 0, nullptr, nullptr, 0));
  WORKS(library_get_kernel(&wanted.kern, library, "append"));
  WORKS(graph_add_kernel_node(&node, graph, nullptr, 0, &wanted));
  wanted.ctx = context;
  WORKS(graph_add_kernel_node(&node, graph, &node, 1, &wanted));
  SAME(digits(), 77);
  WORKS(graph_exec_destroy(std::exchange(executable, nullptr)));
  WORKS(graph_destroy(graph));
  WORKS(graph_create(&graph, 0));
  WORKS(library_unload(library));
}

TEST_F(Nodes, AKernelNodeKeepsItsAttributes) {
  constexpr auto cluster = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
  CUDA_KERNEL_NODE_PARAMS wanted = appending(0);
  wanted.gridDimX = 2;
  WORKS(graph_add_kernel_node(&node, graph, nullptr, 0, &wanted));
  CUkernelNodeAttrValue attribute{};
  GIVES(attribute.cooperative, 0,
        graph_kernel_node_get_attribute(node, CU_LAUNCH_ATTRIBUTE_COOPERATIVE, &attribute));
  attribute.priority = -1;
  WORKS(graph_kernel_node_set_attribute(node, CU_LAUNCH_ATTRIBUTE_PRIORITY, &attribute));
  attribute.clusterDim = {2, 1, 1};
  WORKS(graph_kernel_node_set_attribute(node, cluster, &attribute));
  wanted.gridDimX = 4;
  WORKS(graph_kernel_node_set_params(node, &wanted));
  GIVES(attribute.clusterDim.x, 2, graph_kernel_node_get_attribute(node, cluster, &attribute));
  GIVES(attribute.priority, -1,
        graph_kernel_node_get_attribute(node, CU_LAUNCH_ATTRIBUTE_PRIORITY, &attribute));
  SAME(digits(), 0);
  FAILS(INVALID_VALUE, graph_kernel_node_set_attribute(
                           node, CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY, &(attribute = {})));
}

TEST_F(Nodes, CopiesAndMemsetsHaveParameters) {
  CUgraphNode fill = nullptr;
  CUDA_MEMSET_NODE_PARAMS word = word_fill(address + 4, 5);
  CUDA_MEMCPY3D box = word_copy(address, address + 4);
  WORKS(graph_add_memset_node(&fill, graph, nullptr, 0, &word, context));
  WORKS(graph_add_memcpy_node(&node, graph, &fill, 1, &box, context));
  SAME(digits(), 5);
  GIVES(word.value, 5, graph_memset_node_get_params(fill, &word));
  GIVES(box.srcDevice, address + 4, graph_memcpy_node_get_params(node, &box));
  FAILS(INVALID_VALUE, graph_memset_node_get_params(node, &word));
  word = {address + 512, 64, 6, 2, 2, 2};
  box = word_copy(address, address + 512 + 64);
  WORKS(graph_memset_node_set_params(fill, &word));
  WORKS(graph_memcpy_node_set_params(node, &box));
  instantiate();
  SAME(digits(), 0x60006);
  word.elementSize = 3;
  FAILS(INVALID_VALUE, graph_add_memset_node(&fill, graph, nullptr, 0, &word, context));
}

TEST_F(Nodes, CapturedNodesHaveParametersToo) {
  CUgraphNode fill = nullptr;
  CUDA_MEMSET_NODE_PARAMS word{};
  CUDA_MEMCPY3D box{};
  WORKS(stream_begin_capture_to_graph(stream, graph, nullptr, nullptr, 0, global));
  WORKS(memset_d32_async(address + 8, 5, 2, stream));
  WORKS(memcpy_dtod_async(address, address + 8, 8, stream));
  WORKS(stream_end_capture(stream, &graph));
  WORKS(WITH_EDGES(graph_get_edges)(graph, &fill, &node, nullptr, &(size = 1)));
  GIVES(word.dst, address + 8, graph_memset_node_get_params(fill, &word));
  SAME(word.width * word.elementSize, 8);
  GIVES(box.WidthInBytes, 8, graph_memcpy_node_get_params(node, &box));
  SAME(box.dstDevice + box.dstXInBytes, address);
}

TEST_F(Nodes, AHostNodeHasParameters) {
  int others = 0;
  CUDA_HOST_NODE_PARAMS wanted{count_up, &others};
  WORKS(graph_add_host_node(&node, graph, nullptr, 0, &wanted));
  GIVES(wanted.userData, &others, graph_host_node_get_params(node, &wanted));
  wanted.userData = &value;
  WORKS(graph_host_node_set_params(node, &wanted));
  digits();
  HOLDS(value == 1 && others == 0);
}

TEST_F(Nodes, EventNodesRecordAndWait) {
  CUevent second = nullptr;
  CUevent kept = nullptr;
  CUgraphNode wait = nullptr;
  float time = 0;
  WORKS(event_create(&second, 0));
  WORKS(graph_add_event_wait_node(&wait, graph, nullptr, 0, second));
  WORKS(graph_add_event_record_node(&node, graph, &wait, 1, event));
  WORKS(graph_event_wait_node_set_event(wait, event));
  WORKS(graph_event_record_node_set_event(node, second));
  GIVES(kept, event, graph_event_wait_node_get_event(wait, &kept));
  GIVES(kept, second, graph_event_record_node_get_event(node, &kept));
  WORKS(event_record(event, stream));
  FAILS(INVALID_HANDLE, event_elapsed_time(&time, event, second));
  digits();
  WORKS(event_elapsed_time(&time, event, second));
}

CUmemPoolProps on_first_device() {
  CUmemPoolProps properties{};
  properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  return properties;
}

TEST_F(Nodes, AGraphAllocatesAndFrees) {
  CUDA_MEM_ALLOC_NODE_PARAMS wanted{on_first_device(), nullptr, 0, 64, 0};
  WORKS(graph_add_mem_alloc_node(&node, graph, nullptr, 0, &wanted));
  const CUdeviceptr scratch = wanted.dptr;
  GIVES(wanted.dptr, scratch, graph_mem_alloc_node_get_params(node, &wanted));
  SAME(wanted.bytesize, 64);
  const CUDA_MEMSET_NODE_PARAMS word = word_fill(scratch, 8);
  const CUDA_MEMCPY3D box = word_copy(address, scratch);
  CUgraphNode next[4] = {};
  WORKS(graph_add_memset_node(&next[0], graph, &node, 1, &word, context));
  WORKS(graph_add_memcpy_node(&next[1], graph, &next[0], 1, &box, context));
  FAILS(INVALID_VALUE, graph_add_mem_free_node(&next[2], graph, &next[1], 1, address));
  WORKS(graph_add_mem_free_node(&next[2], graph, &next[1], 1, scratch));
  FAILS(INVALID_VALUE, graph_add_mem_free_node(&next[3], graph, &next[2], 1, scratch));
  GIVES(wanted.dptr, scratch, graph_mem_free_node_get_params(next[2], &wanted.dptr));
  HOLDS(raw::graph_destroy_node(next[1]) != CUDA_SUCCESS);
  CUgraph another = nullptr;
  WORKS(graph_create(&another, 0));
  HOLDS(raw::graph_add_mem_free_node(&next[3], another, nullptr, 0, scratch) != CUDA_SUCCESS);
  WORKS(graph_destroy(another));
  SAME(digits(), 8);
  SAME(digits(), 8);
}

TEST_F(Nodes, OneFunctionAddsAndChangesEveryKind) {
  auto allocation = of_type(CU_GRAPH_NODE_TYPE_MEM_ALLOC);
  allocation.alloc = {on_first_device(), nullptr, 0, 4, 0};
  const CUgraphNode first = add_any(graph, allocation);
  auto fill = of_type(CU_GRAPH_NODE_TYPE_MEMSET);
  fill.memset = {allocation.alloc.dptr, 0, 1, 4, 1, 1, context};
  auto copy = of_type(CU_GRAPH_NODE_TYPE_MEMCPY);
  copy.memcpy = {0, 0, context, word_copy(address, allocation.alloc.dptr)};
  auto kernel = of_type(CU_GRAPH_NODE_TYPE_KERNEL);
  kernel.kernel = appending<CUDA_KERNEL_NODE_PARAMS_v3>(2);
  auto call = of_type(CU_GRAPH_NODE_TYPE_HOST);
  call.host.fn = count_up;
  call.host.userData = &value;
  auto record = of_type(CU_GRAPH_NODE_TYPE_EVENT_RECORD);
  record.eventRecord.event = event;
  auto wait = of_type(CU_GRAPH_NODE_TYPE_WAIT_EVENT);
  wait.eventWait.event = event;
  auto release = of_type(CU_GRAPH_NODE_TYPE_MEM_FREE);
  release.free.dptr = allocation.alloc.dptr;
  auto empty = of_type(CU_GRAPH_NODE_TYPE_EMPTY);
  node = first;
  for (CUgraphNodeParams* next : {&wait, &fill, &copy, &call, &record, &release, &empty, &kernel}) {
    node = add_any(graph, *next, {node});
    CUgraphNodeType type{};
    GIVES(type, next->type, graph_node_get_type(node, &type));
  }
  SAME(digits(), 12);
  SAME(value, 1);
  digit = 3;
  WORKS(graph_node_set_params(node, &kernel));
  FAILS(INVALID_VALUE, graph_node_set_params(node, &call));
  HOLDS(raw::graph_node_set_params(first, &allocation) != CUDA_SUCCESS);
  instantiate();
  SAME(digits(), 13);
  digit = 4;
  WORKS(graph_exec_node_set_params(executable, node, &kernel));
  SAME(digits(), 14);
}

TEST_F(Nodes, AChildHoldsItsOwnUserObjects) {
  int ended[2] = {};
  auto child = of_type(CU_GRAPH_NODE_TYPE_GRAPH);
  add_digit(child.graph.graph = graph_holding(&ended[0]), 1);
  node = add_any(graph, child);
  WORKS(graph_destroy(child.graph.graph));
  SAME(settled(ended[0], 0), 0);
  add_digit(child.graph.graph = graph_holding(&ended[1]), 2);
  WORKS(graph_node_set_params(node, &child));
  WORKS(graph_destroy(child.graph.graph));
  SAME(settled(ended[0], 1), 1);
  SAME(digits(), 2);
  WORKS(graph_destroy_node(node));
  SAME(settled(ended[1], 0), 0);
  instantiate();
  SAME(settled(ended[1], 1), 1);
}

}  // namespace
