// The model of a graph's edges. Each node keeps those that lead to it.
#include "graphs.hpp"

namespace cubind_mock {
namespace {

/// Some edges, in columns.
struct EdgeList {
  void add(const Node& node, std::size_t place) {
    from.push_back(node.dependencies[place]);
    to.push_back(native<CUgraphNode>(node.handle));
    edges.push_back(node.edges[place]);
  }

  Nodes from;
  Nodes to;
  std::vector<Edge> edges;
};

/// All of them, or those that leave one node.
EdgeList edges_in(const Graph& graph, CUgraphNode from = nullptr) {
  EdgeList found;
  for (const CUgraphNode handle : graph.nodes) {
    const Node& node = *find<Node>(handle);
    for (std::size_t i = 0; i < node.dependencies.size(); ++i) {
      if (from == nullptr || node.dependencies[i] == from) found.add(node, i);
    }
  }
  return found;
}

#if CUDA_VERSION < 12030
struct CUgraphEdgeData {
  unsigned char from_port, to_port, type, reserved[5];
};
#endif

CUresult give_edges(const Nodes& nodes, const std::vector<Edge>& edges, CUgraphNode* out,
                    CUgraphEdgeData* data, std::size_t* count) {
  CUBIND_REQUIRE(count != nullptr && (data == nullptr || out != nullptr), INVALID_VALUE);
  for (std::size_t i = 0; out != nullptr && i < *count; ++i) {
    const Edge edge = i < edges.size() ? edges[i] : Edge{};
    if (data != nullptr) data[i] = {edge.port, 0, edge.is_programmatic, {}};
#if CUDA_VERSION >= 12030
    if (data == nullptr && !(edge == Edge{})) {
      return explain(CUDA_ERROR_LOSSY_QUERY, "An edge has data, and the query has no place for it");
    }
#endif
  }
  return give_nodes(nodes, out, count);
}

CUresult list_edges(CUgraph graph, CUgraphNode* from, CUgraphNode* to, CUgraphEdgeData* data,
                    std::size_t* count) {
  CUBIND_REQUIRE(find<Graph>(graph) && count != nullptr, INVALID_VALUE);
  CUBIND_REQUIRE((from == nullptr) == (to == nullptr), INVALID_VALUE);
  const EdgeList found = edges_in(*find<Graph>(graph));
  std::size_t room = from != nullptr ? *count : 0;
  CUBIND_PASS_ON(give_edges(found.from, found.edges, from, data, &room));
  return give_nodes(found.to, to, count);
}

CUresult list_dependencies(CUgraphNode handle, CUgraphNode* out, CUgraphEdgeData* data,
                           std::size_t* count) {
  const Node* node = find<Node>(handle);
  CUBIND_REQUIRE(node != nullptr, INVALID_VALUE);
  return give_edges(node->dependencies, node->edges, out, data, count);
}

CUresult list_dependents(CUgraphNode node, CUgraphNode* out, CUgraphEdgeData* data,
                         std::size_t* count) {
  CUBIND_REQUIRE(find<Node>(node), INVALID_VALUE);
  const EdgeList found = edges_in(*find<Graph>(find<Node>(node)->parent), node);
  return give_edges(found.to, found.edges, out, data, count);
}

enum class Change { add, remove };

// It changes all or none. A cycle is found only when the graph is instantiated.
CUresult change_edges(Change change, CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                      [[maybe_unused]] const CUgraphEdgeData* data, std::size_t count) {
  CUBIND_REQUIRE(find<Graph>(graph) && (count == 0 || (from && to)), INVALID_VALUE);
  if (change == Change::remove && count != 0) {
    CUBIND_PASS_ON(check_removal(*find<Graph>(graph)));
  }
  std::vector<Edge> edges(count);
  std::set<std::pair<CUgraphNode, CUgraphNode>> seen;
  for (std::size_t i = 0; i < count; ++i) {
    const CUgraphNode pair[] = {from[i], to[i]};
    CUBIND_PASS_ON(check_dependencies(graph, pair, 2));
    CUBIND_REQUIRE(seen.emplace(from[i], to[i]).second, INVALID_VALUE);
    const Node& node = *find<Node>(to[i]);
#if CUDA_VERSION >= 12030
    if (data != nullptr) {
      CUBIND_PASS_ON(read_edge(data[i], from[i], node.work.type, edges[i]));
    }
#endif
    const Nodes& before = node.dependencies;
    const auto place =
        static_cast<std::size_t>(std::find(before.begin(), before.end(), from[i]) - before.begin());
    const bool is_there = place < before.size();
    // The driver removes an edge whatever its data, though its manual asks for a match.
    if (change == Change::add && is_there && !(node.edges[place] == edges[i]))
      return unmodelled("a second edge between two nodes");
    CUBIND_REQUIRE(is_there == (change == Change::remove), INVALID_VALUE);
  }
  for (std::size_t i = 0; i < count; ++i) {
    Node& node = *find<Node>(to[i]);
    if (change == Change::add) {
      node.dependencies.push_back(from[i]);
      node.edges.push_back(edges[i]);
    } else {
      drop_dependency(node, from[i]);
    }
  }
  return CUDA_SUCCESS;
}

CUBIND_MODEL(cuGraphGetRootNodes, init, CUgraph graph, CUgraphNode* out, std::size_t* count) {
  CUBIND_REQUIRE(find<Graph>(graph), INVALID_VALUE);
  Nodes roots;
  for (const CUgraphNode node : find<Graph>(graph)->nodes) {
    if (find<Node>(node)->dependencies.empty()) roots.push_back(node);
  }
  return give_nodes(roots, out, count);
}

#if CUDA_VERSION < 13000
CUBIND_MODEL(cuGraphGetEdges, init, CUgraph graph, CUgraphNode* from, CUgraphNode* to,
             std::size_t* count) {
  return list_edges(graph, from, to, nullptr, count);
}
CUBIND_MODEL(cuGraphNodeGetDependencies, init, CUgraphNode node, CUgraphNode* out,
             std::size_t* count) {
  return list_dependencies(node, out, nullptr, count);
}
CUBIND_MODEL(cuGraphNodeGetDependentNodes, init, CUgraphNode node, CUgraphNode* out,
             std::size_t* count) {
  return list_dependents(node, out, nullptr, count);
}
CUBIND_MODEL(cuGraphAddDependencies, init, CUgraph graph, const CUgraphNode* from,
             const CUgraphNode* to, std::size_t count) {
  return change_edges(Change::add, graph, from, to, nullptr, count);
}
CUBIND_MODEL(cuGraphRemoveDependencies, init, CUgraph graph, const CUgraphNode* from,
             const CUgraphNode* to, std::size_t count) {
  return change_edges(Change::remove, graph, from, to, nullptr, count);
}
#endif

#if CUDA_VERSION >= 12030
CUBIND_MODEL(cuGraphGetEdges_v2, init, CUgraph graph, CUgraphNode* from, CUgraphNode* to,
             CUgraphEdgeData* edges, std::size_t* count) {
  return list_edges(graph, from, to, edges, count);
}
CUBIND_MODEL(cuGraphNodeGetDependencies_v2, init, CUgraphNode node, CUgraphNode* out,
             CUgraphEdgeData* edges, std::size_t* count) {
  return list_dependencies(node, out, edges, count);
}
CUBIND_MODEL(cuGraphNodeGetDependentNodes_v2, init, CUgraphNode node, CUgraphNode* out,
             CUgraphEdgeData* edges, std::size_t* count) {
  return list_dependents(node, out, edges, count);
}
CUBIND_MODEL(cuGraphAddDependencies_v2, init, CUgraph graph, const CUgraphNode* from,
             const CUgraphNode* to, const CUgraphEdgeData* edges, std::size_t count) {
  return change_edges(Change::add, graph, from, to, edges, count);
}
CUBIND_MODEL(cuGraphRemoveDependencies_v2, init, CUgraph graph, const CUgraphNode* from,
             const CUgraphNode* to, const CUgraphEdgeData* edges, std::size_t count) {
  return change_edges(Change::remove, graph, from, to, edges, count);
}
#endif

}  // namespace

CUresult check_dependencies(CUgraph graph, const CUgraphNode* nodes, std::size_t count) {
  CUBIND_REQUIRE(find<Graph>(graph) && (count == 0 || nodes != nullptr), INVALID_VALUE);
  std::set<CUgraphNode> seen;
  for (std::size_t i = 0; i < count; ++i) {
    const Node* node = find<Node>(nodes[i]);
    if (node == nullptr || node->parent != handle_of(graph)) {
      return explain(CUDA_ERROR_INVALID_VALUE, "A dependency is no node of this graph");
    }
    CUBIND_REQUIRE(seen.insert(nodes[i]).second, INVALID_VALUE);
  }
  return CUDA_SUCCESS;
}

void drop_dependency(Node& node, CUgraphNode before) {
  const auto found = std::find(node.dependencies.begin(), node.dependencies.end(), before);
  if (found == node.dependencies.end()) return;
  node.edges.erase(node.edges.begin() + (found - node.dependencies.begin()));
  node.dependencies.erase(found);
}

#if CUDA_VERSION >= 12030
CUresult check_edges(const CUgraphEdgeData* edges, std::size_t count) {
  const CUgraphEdgeData plain{};
  for (std::size_t i = 0; edges != nullptr && i < count; ++i) {
    if (std::memcmp(&edges[i], &plain, sizeof plain) != 0) {
      return unmodelled("a capture's dependency with edge data");
    }
  }
  return CUDA_SUCCESS;
}

CUresult read_edge(const CUgraphEdgeData& data, CUgraphNode from, CUgraphNodeType to, Edge& edge) {
  edge = {data.from_port, data.type == CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC};
  const CUgraphEdgeData known{edge.port, 0, edge.is_programmatic, {}};
  const bool leaves_kernel = find_node(from, CU_GRAPH_NODE_TYPE_KERNEL) != nullptr;
  const bool is_possible =
      edge.is_programmatic
          ? leaves_kernel && to == CU_GRAPH_NODE_TYPE_KERNEL
          : edge.port == 0 ||
                (leaves_kernel && edge.port != CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC);
  if (!is_possible || edge.port > CU_GRAPH_KERNEL_NODE_PORT_LAUNCH_ORDER ||
      std::memcmp(&data, &known, sizeof known) != 0) {
    return explain(CUDA_ERROR_INVALID_VALUE,
                   "Only a kernel has ports to leave by. The programmatic port needs a "
                   "programmatic edge, which joins two kernels. All else in an edge's data is 0");
  }
  return edge.is_programmatic && edge.port == 0 ? unmodelled("a programmatic edge from port 0")
                                                : CUDA_SUCCESS;
}
#endif

}  // namespace cubind_mock
