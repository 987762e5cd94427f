// A graph's edges, and the order that they give.
#include "nodes.hpp"

namespace {

TEST_F(Nodes, EdgesDecideTheOrder) {
  const CUgraphNode nodes[] = {add_digit(graph, 1), add_digit(graph, 2), add_digit(graph, 3)};
  WORKS(WITH_EDGES(graph_add_dependencies)(graph, nodes + 1, nodes, nullptr, 2));
  FAILS(INVALID_VALUE, WITH_EDGES(graph_add_dependencies)(graph, nodes + 1, nodes, nullptr, 1));
  SAME(digits(), 321);
  WORKS(WITH_EDGES(graph_remove_dependencies)(graph, nodes + 2, nodes + 1, nullptr, 1));
  FAILS(INVALID_VALUE,
        WITH_EDGES(graph_remove_dependencies)(graph, nodes + 2, nodes + 1, nullptr, 1));
  WORKS(WITH_EDGES(graph_add_dependencies)(graph, nodes, nodes + 2, nullptr, 1));
  SAME(digits(), 321);
  instantiate();
  SAME(digits(), 213);
  WORKS(graph_destroy_node(nodes[1]));
  GIVES(node, nodes[0], graph_get_root_nodes(graph, &node, &(size = 1)));
  instantiate();
  SAME(digits(), 13);
}

TEST_F(Nodes, EdgesAreListedFromBothEnds) {
  const CUgraphNode first = add_digit(graph, 1);
  const CUgraphNode second = add_digit(graph, 2, {first});
  CUgraphNode from[2] = {};
  CUgraphNode to[2] = {second, second};
  CUgraphEdgeData edges[2] = {};
  GIVES(size, 1, WITH_EDGES(graph_get_edges)(graph, nullptr, nullptr, nullptr, &size));
  GIVES(edges[0].type, 0, WITH_EDGES(graph_get_edges)(graph, from, to, edges, &(size = 2)));
  HOLDS(size == 1 && from[0] == first && to[0] == second && to[1] == nullptr);
  GIVES(node, first, WITH_EDGES(graph_node_get_dependencies)(second, &node, edges, &size));
  GIVES(node, second, WITH_EDGES(graph_node_get_dependent_nodes)(first, &node, edges, &size));
  GIVES(size, 0, WITH_EDGES(graph_node_get_dependencies)(first, nullptr, nullptr, &size));
#if CUDA_VERSION < 13000
  WORKS(graph_remove_dependencies(graph, &first, &second, 1));
  WORKS(graph_add_dependencies(graph, &second, &first, 1));
  GIVES(from[0], second, graph_get_edges(graph, from, to, &(size = 1)));
  GIVES(node, second, graph_node_get_dependencies(first, &node, &size));
  GIVES(node, first, graph_node_get_dependent_nodes(second, &node, &size));
#endif
}

TEST_F(Nodes, ACloneHasTheSameEdgesAndItsOwnNodes) {
  const CUgraph original = graph;
  const CUgraphNode nodes[] = {add_digit(graph, 1), add_digit(graph, 2)};
  WORKS(WITH_EDGES(graph_add_dependencies)(graph, nodes + 1, nodes, nullptr, 1));
  WORKS(graph_clone(&graph, original));
  WORKS(graph_node_find_in_clone(&node, nodes[0], graph));
  add_digit(graph, 3, {node});
  FAILS(INVALID_VALUE, graph_node_find_in_clone(&node, add_digit(original, 4), graph));
  WORKS(graph_destroy(original));
  SAME(digits(), 213);
}

TEST_F(Nodes, AnEdgeKeepsItsData) {
  const CUgraphEdgeData early{
      CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC, 0, CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC, {}};
  const CUgraphNode first = add_digit(graph, 1);
  const CUgraphNode second = add_digit(graph, 2);
  CUgraphEdgeData edge{};
  WORKS(WITH_EDGES(graph_add_dependencies)(graph, &first, &second, &early, 1));
  FAILS(LOSSY_QUERY, WITH_EDGES(graph_node_get_dependencies)(second, &node, nullptr, &(size = 1)));
  GIVES(edge.from_port, 1,
        WITH_EDGES(graph_node_get_dependent_nodes)(first, &node, &edge, &(size = 1)));
  CUgraph clone = nullptr;
  CUgraphNode to = nullptr;
  WORKS(graph_clone(&clone, graph));
  GIVES(edge.type, 1, WITH_EDGES(graph_get_edges)(clone, &node, &to, &edge, &size));
  WORKS(graph_destroy(clone));
  WORKS(WITH_EDGES(graph_remove_dependencies)(graph, &first, &second, nullptr, 1));
  FAILS(INVALID_VALUE, WITH_EDGES(graph_remove_dependencies)(graph, &first, &second, &early, 1));

  CUgraphNodeParams wanted = of_type(CU_GRAPH_NODE_TYPE_EMPTY);
  HOLDS(raw::WITH_EDGES(graph_add_node)(&to, graph, &first, &early, 1, &wanted) != CUDA_SUCCESS);
  wanted.type = CU_GRAPH_NODE_TYPE_KERNEL;
  wanted.kernel = appending<CUDA_KERNEL_NODE_PARAMS_v3>(3);
  WORKS(WITH_EDGES(graph_add_node)(&to, graph, &first, &early, 1, &wanted));
  GIVES(edge.type, 1, WITH_EDGES(graph_node_get_dependencies)(to, &node, &edge, &size));
}

TEST_F(Nodes, AProgrammaticLaunchIsCapturedAsAnEdge) {
  CUlaunchAttribute overlap{};
  overlap.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
  overlap.value.programmaticStreamSerializationAllowed = 1;
  const CUlaunchConfig config{1, 1, 1, 1, 1, 1, 0, stream, &overlap, 1};
  WORKS(stream_begin_capture_to_graph(stream, graph, nullptr, nullptr, 0, global));
  for (int i = 0; i < 2; ++i) WORKS(launch_kernel_ex(&config, append, arguments, nullptr));
  WORKS(stream_end_capture(stream, &graph));
  CUgraphNode ends[2] = {};
  CUgraphEdgeData edge{};
  WORKS(WITH_EDGES(graph_get_edges)(graph, ends, ends + 1, &edge, &(size = 1)));
  SAME(edge.type, CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC);
  SAME(edge.from_port, CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC);
}

TEST_F(Nodes, ACycleNeverRuns) {
  const CUgraphNode first = add_digit(graph, 1);
  node = add_digit(graph, 2, {first});
  if (raw::WITH_EDGES(graph_add_dependencies)(graph, &node, &first, nullptr, 1) != CUDA_SUCCESS) {
    return;
  }
  CUgraphExec never = nullptr;
  HOLDS(raw::graph_instantiate(&never, graph, 0) != CUDA_SUCCESS);
  CUDA_GRAPH_INSTANTIATE_PARAMS asked{};
  HOLDS(raw::graph_instantiate_with_params(&never, graph, &asked) != CUDA_SUCCESS);
  SAME(asked.result_out, CUDA_GRAPH_INSTANTIATE_INVALID_STRUCTURE);
  HOLDS(asked.hErrNode_out == first || asked.hErrNode_out == node);
}

TEST_F(Nodes, ACaptureRecordsEdgesAndTakesNodesMadeByHand) {
  const auto launch = [&](unsigned wanted) {
    digit = wanted;
    WORKS(launch_kernel(append, 1, 1, 1, 1, 1, 1, 0, stream, arguments, nullptr));
  };
  constexpr unsigned set = CU_STREAM_SET_CAPTURE_DEPENDENCIES;
  const auto& update = raw::WITH_EDGES(stream_update_capture_dependencies);
  const CUgraphNode first = add_digit(graph, 1);
  node = first;
  SAME(update(stream, &node, nullptr, 1, set), CUDA_ERROR_ILLEGAL_STATE);
  WORKS(stream_begin_capture_to_graph(stream, graph, &first, nullptr, 1, global));
  launch(2);
  GIVES(size, 1, WITH_EDGES(graph_node_get_dependent_nodes)(first, nullptr, nullptr, &size));
  WORKS(WITH_EDGES(graph_node_get_dependent_nodes)(first, &node, nullptr, &size));
  node = add_digit(graph, 3, {node});
  SAME(update(stream, &node, nullptr, 1, set), CUDA_SUCCESS);
  node = add_digit(graph, 4, {node});
#if CUDA_VERSION < 13000
  WORKS(stream_update_capture_dependencies(stream, &node, 1, 0));
#else
  WORKS(stream_update_capture_dependencies(stream, &node, nullptr, 1, 0));
#endif
  launch(5);
  WORKS(stream_end_capture(stream, &graph));
  SAME(digits(), 12345);
}

}  // namespace
