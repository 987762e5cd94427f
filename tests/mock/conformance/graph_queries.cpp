// What a program can learn of its graphs: their memory, their flags, their ids and their drawing.
#include <cstdio>

#include "nodes.hpp"

namespace {

TEST_F(Nodes, ADeviceKeepsGraphMemoryUntilATrim) {
  const auto footprint = [](CUgraphMem_attribute attribute) {
    cuuint64_t bytes = 1;
    WORKS(device_get_graph_mem_attribute(0, attribute, &bytes));
    return bytes;
  };
  constexpr std::size_t bytes = 64 << 20;
  WORKS(stream_begin_capture_to_graph(stream, graph, nullptr, nullptr, 0, global));
  WORKS(mem_alloc_async(&address, bytes, stream));
  WORKS(stream_end_capture(stream, &graph));
  instantiate();
  run();
  WORKS(device_graph_mem_trim(0));
  HOLDS(footprint(CU_GRAPH_MEM_ATTR_USED_MEM_CURRENT) >= bytes);
  WORKS(mem_free(address));
  HOLDS(footprint(CU_GRAPH_MEM_ATTR_RESERVED_MEM_CURRENT) >= bytes);
  WORKS(device_graph_mem_trim(0));
  HOLDS(footprint(CU_GRAPH_MEM_ATTR_RESERVED_MEM_CURRENT) < bytes);
  HOLDS(footprint(CU_GRAPH_MEM_ATTR_USED_MEM_HIGH) >= bytes);
  FAILS(INVALID_VALUE,
        device_set_graph_mem_attribute(0, CU_GRAPH_MEM_ATTR_USED_MEM_HIGH, &(size = 1)));
  WORKS(device_set_graph_mem_attribute(0, CU_GRAPH_MEM_ATTR_USED_MEM_HIGH, &(size = 0)));
  HOLDS(footprint(CU_GRAPH_MEM_ATTR_USED_MEM_HIGH) < bytes);
}

TEST_F(Nodes, AGraphForTheDeviceHasNoHostNode) {
  const CUgraphNode first = add_digit(graph, 1);
  CUDA_GRAPH_INSTANTIATE_PARAMS asked{};
  asked.flags = CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH | CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD;
  asked.hUploadStream = stream;
  WORKS(graph_instantiate_with_params(&executable, graph, &asked));
  cuuint64_t kept = 0;
  GIVES(kept, CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH, graph_exec_get_flags(executable, &kept));
  SAME(digits(), 1);
  const CUDA_HOST_NODE_PARAMS counting{count_up, &value};
  WORKS(graph_add_host_node(&node, graph, &first, 1, &counting));
  CUgraphExec never = nullptr;
  FAILS(INVALID_VALUE, graph_instantiate(&never, graph, CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD));
  HOLDS(raw::graph_instantiate_with_params(&never, graph, &asked) != CUDA_SUCCESS);
  SAME(asked.result_out, CUDA_GRAPH_INSTANTIATE_NODE_OPERATION_NOT_SUPPORTED);
  SAME(asked.hErrNode_out, node);
}

TEST_F(Nodes, AKernelNodeTakesAnothersAttributes) {
  const CUgraphNode first = add_digit(graph, 1);
  node = add_digit(graph, 2, {first});
  CUkernelNodeAttrValue attribute{};
  attribute.priority = -1;
  WORKS(graph_kernel_node_set_attribute(first, CU_LAUNCH_ATTRIBUTE_PRIORITY, &attribute));
  WORKS(graph_kernel_node_copy_attributes(node, first));
  GIVES(attribute.priority, -1,
        graph_kernel_node_get_attribute(node, CU_LAUNCH_ATTRIBUTE_PRIORITY, &attribute));
  SAME(digits(), 12);
}

TEST_F(Nodes, ADrawingHasTheKernelsAndTheEdges) {
  const CUgraphNode first = add_digit(graph, 1);
  const CUDA_MEMCPY3D box = word_copy(address + 4, address);
  WORKS(graph_add_memcpy_node(&node, graph, &first, 1, &box, context));
  const std::string path = testing::TempDir() + "graph" + std::to_string(number(&node)) + ".dot";
  WORKS(graph_debug_dot_print(graph, path.c_str(), 0));
  char drawing[8192] = {};
  std::FILE* file = std::fopen(path.c_str(), "r");
  ASSERT_TRUE(file != nullptr && std::fread(drawing, 1, sizeof drawing - 1, file) != 0);
  std::fclose(file);
  std::remove(path.c_str());
  for (const char* word : {"digraph", "append", "MEMCPY", "DtoD", "->"}) {
    HOLDS(std::strstr(drawing, word) != nullptr);
  }
  FAILS(OPERATING_SYSTEM, graph_debug_dot_print(graph, (path + "/inside").c_str(), 0));
}

#if CUDA_VERSION >= 13010
TEST_F(Nodes, IdsTellGraphsAndNodesApart) {
  const CUgraphNode nodes[] = {add_digit(graph, 1), add_digit(graph, 2)};
  instantiate();
  unsigned ids[4] = {};
  unsigned long long for_tools[2] = {};
  for (int i = 0; i < 2; ++i) {
    WORKS(graph_node_get_local_id(nodes[i], ids + i));
    WORKS(graph_node_get_tools_id(nodes[i], for_tools + i));
  }
  WORKS(graph_get_id(graph, ids + 2));
  WORKS(graph_exec_get_id(executable, ids + 3));
  HOLDS(ids[0] != ids[1] && for_tools[0] != for_tools[1] && ids[2] != ids[3]);
  CUgraph owner = nullptr;
  GIVES(owner, graph, graph_node_get_containing_graph(nodes[1], &owner));
}
#endif

#if CUDA_VERSION >= 13040
TEST_F(Nodes, AKernelNodeNamesItsFunctionsContext) {
  CUgraphNodeParams wanted = of_type(CU_GRAPH_NODE_TYPE_KERNEL);
  wanted.kernel = appending<CUDA_KERNEL_NODE_PARAMS_v3>(1);
  wanted.kernel.ctx = context;
  WORKS(graph_add_node_v3(&node, graph, nullptr, nullptr, 0, &wanted));
  digit = 2;
  WORKS(graph_node_set_params_v2(node, &wanted));
  SAME(digits(), 2);
  SAME(create_context(&wanted.kernel.ctx), CUDA_SUCCESS);
  FAILS(INVALID_CONTEXT, graph_node_set_params_v2(node, &wanted));
  FAILS(INVALID_CONTEXT, graph_add_node_v3(&node, graph, nullptr, nullptr, 0, &wanted));
  WORKS(ctx_destroy(wanted.kernel.ctx));
}
#endif

}  // namespace
