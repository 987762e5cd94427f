// What an executable was made with, and why one could not be made.
#include "executables.hpp"

namespace cubind_mock {
namespace {

constexpr unsigned long long for_the_device = 4;  // The headers name this flag from 12.0 on.

/// Null if the device can launch every node.
CUgraphNode node_for_the_host(Program& program) {
  for (const Program* part : programs_in(program)) {
    for (const Task& task : part->tasks) {
      const CUgraphNodeType type = task.work.type;
      if (type > CU_GRAPH_NODE_TYPE_MEMSET && type != CU_GRAPH_NODE_TYPE_GRAPH) return task.node;
    }
  }
  return nullptr;
}

#if CUDA_VERSION >= 12000
/// Null if there is no cycle.
CUgraphNode node_on_cycle(const Program& program) {
  const std::set<std::size_t> ordered(program.order.begin(), program.order.end());
  const auto is_stuck = [&](std::size_t place) { return ordered.count(place) == 0; };
  std::size_t place = 0;
  while (place < program.tasks.size() && !is_stuck(place)) ++place;
  if (place == program.tasks.size()) return nullptr;
  // A task may only be behind a cycle. Going back from it ends on one.
  for (std::set<std::size_t> met; met.insert(place).second;) {
    const std::vector<std::size_t>& before = program.tasks[place].dependencies;
    const auto next = std::find_if(before.begin(), before.end(), is_stuck);
    if (next == before.end() || *next >= program.tasks.size()) return nullptr;
    place = *next;
  }
  return program.tasks[place].node;
}

CUBIND_MODEL(cuGraphExecGetFlags, init, CUgraphExec executable, cuuint64_t* flags) {
  CUBIND_REQUIRE(find<Executable>(executable), INVALID_VALUE);
  // Driver 580 leaves that one out.
  const cuuint64_t unreported = CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY;
  return give(flags, find<Executable>(executable)->flags & ~unreported);
}
#endif

#if CUDA_VERSION >= 13010
CUBIND_MODEL(cuGraphExecGetId, init, CUgraphExec executable, unsigned* id) {
  CUBIND_REQUIRE(find<Executable>(executable), INVALID_VALUE);
  return give(id, find<Executable>(executable)->id);
}
#endif

}  // namespace

CUresult check_device_launch(Program& program, unsigned long long flags) {
  if ((flags & for_the_device) == 0) return CUDA_SUCCESS;
  if ((flags & CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH) != 0 || program.tasks.empty() ||
      node_for_the_host(program) != nullptr) {
    return explain(CUDA_ERROR_INVALID_VALUE,
                   "A graph for the device to launch has kernels, copies, memsets or children, and "
                   "nothing else, and does not free on launch");
  }
  return CUDA_SUCCESS;
}

#if CUDA_VERSION >= 12000
void name_fault(const Graph& graph, CUDA_GRAPH_INSTANTIATE_PARAMS& parameters) {
  const auto blame = [&](CUgraphNode node, CUgraphInstantiateResult result) {
    if (node == nullptr) return;
    parameters.hErrNode_out = node;
    parameters.result_out = result;
  };
#if CUDA_VERSION >= 12080
  for (const Handle condition : graph.conditions) {
    if (find<Node>(find<Condition>(condition)->node)) continue;
    parameters.result_out = CUDA_GRAPH_INSTANTIATE_CONDITIONAL_HANDLE_UNUSED;
  }
#endif
  Program program;
  if (translate(graph, program) != CUDA_SUCCESS) {
    for (const Program* part : programs_in(program)) {
      blame(node_on_cycle(*part), CUDA_GRAPH_INSTANTIATE_INVALID_STRUCTURE);
    }
  } else if ((parameters.flags & for_the_device) != 0) {
    blame(node_for_the_host(program), CUDA_GRAPH_INSTANTIATE_NODE_OPERATION_NOT_SUPPORTED);
  }
}
#endif

}  // namespace cubind_mock
