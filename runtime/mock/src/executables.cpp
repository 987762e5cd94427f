// The model of executable graphs: their making, their launch and their end.
#include "executables.hpp"

#include "streams.hpp"

namespace cubind_mock {
namespace {

/// Of the tasks that are ready, the oldest comes first. Those on a cycle never are.
std::vector<std::size_t> order_of(const std::vector<Task>& tasks) {
  std::vector<std::vector<std::size_t>> dependents(tasks.size());
  std::vector<std::size_t> awaited;
  std::set<std::size_t> ready;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    for (const std::size_t before : tasks[i].dependencies) dependents[before].push_back(i);
    awaited.push_back(tasks[i].dependencies.size());
    if (awaited[i] == 0) ready.insert(i);
  }
  std::vector<std::size_t> order;
  while (!ready.empty()) {
    order.push_back(ready.extract(ready.begin()).value());
    for (const std::size_t after : dependents[order.back()]) {
      if (--awaited[after] == 0) ready.insert(after);
    }
  }
  return order;
}

bool may_be_in_body(const Work& work) {
  return work.address == 0 && work.type != CU_GRAPH_NODE_TYPE_HOST &&
         !std::holds_alternative<CUevent>(work.parameters);
}

std::vector<const Work*> works_in(Program& program) {
  std::vector<const Work*> works;
  for (const Program* part : programs_in(program)) {
    for (const Task& task : part->tasks) works.push_back(&task.work);
  }
  return works;
}

CUBIND_MODEL(cuGraphInstantiateWithFlags, context, CUgraphExec* out, CUgraph handle,
             unsigned long long flags) {
  CUBIND_PASS_ON(check_capture_mode());
  Graph* graph = find<Graph>(handle);
  CUBIND_REQUIRE(out != nullptr && graph != nullptr && flags < 16, INVALID_VALUE);
  if ((flags & 2U) != 0)
    return explain(CUDA_ERROR_INVALID_VALUE, "Only cuGraphInstantiateWithParams can upload");
  CUBIND_REQUIRE(graph->parent == 0, NOT_SUPPORTED);
  Program program;
  CUBIND_PASS_ON(translate(*graph, program));
  CUBIND_PASS_ON(check_device_launch(program, flags));
  for (const Work* work : works_in(program)) {
    CUBIND_REQUIRE(!is_unique(*work) || !find<Executable>(graph->executable), NOT_SUPPORTED);
  }
  hold(program);
  auto& executable = create<Executable>("executable graph", current_context().handle);
  executable.program = std::move(program);
  executable.flags = static_cast<unsigned>(flags);
  graph->executable = executable.handle;
  return give(out, executable.handle);
}

#if CUDA_VERSION < 12000
CUBIND_MODEL(cuGraphInstantiate, context, CUgraphExec* out, CUgraph graph, CUgraphNode* at_fault,
             char* log, std::size_t room) {
  give_if_wanted(at_fault, nullptr);
  if (room != 0) give_if_wanted(log, '\0');
  return model_cuGraphInstantiateWithFlags(out, graph, 0);
}
#else
CUBIND_MODEL(cuGraphInstantiateWithParams, context, CUgraphExec* out, CUgraph graph,
             CUDA_GRAPH_INSTANTIATE_PARAMS* parameters) {
  CUBIND_REQUIRE(parameters != nullptr, INVALID_VALUE);
  parameters->hErrNode_out = nullptr;
  parameters->result_out = CUDA_GRAPH_INSTANTIATE_ERROR;
  const cuuint64_t upload = CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD;
  if ((parameters->flags & upload) != 0) {
    CUBIND_PASS_ON(check_not_capturing(parameters->hUploadStream));
  }
  const CUresult status =
      model_cuGraphInstantiateWithFlags(out, graph, parameters->flags & ~upload);
  if (status == CUDA_ERROR_INVALID_VALUE && out != nullptr && find<Graph>(graph)) {
    name_fault(*find<Graph>(graph), *parameters);
  }
  CUBIND_PASS_ON(status);
  return give(&parameters->result_out, CUDA_GRAPH_INSTANTIATE_SUCCESS);
}
#endif

CUBIND_MODEL(cuGraphExecDestroy, init, CUgraphExec executable) {
  // Not in `end`: one that goes with its context never gives up its references, as on the driver.
  if (find<Executable>(executable)) let_go(find<Executable>(executable)->program);
  return release(Kind::executable, handle_of(executable), CUDA_ERROR_INVALID_VALUE);
}

CUBIND_MODEL(cuGraphUpload, init, CUgraphExec executable, CUstream stream) {
  CUBIND_REQUIRE(find<Executable>(executable), INVALID_VALUE);
  return check_not_capturing(stream);
}

CUBIND_MODEL(cuGraphLaunch, init, CUgraphExec handle, CUstream stream) {
  CUBIND_PASS_ON(model_cuGraphUpload(handle, stream));
  return replay(handle, stream);
}

}  // namespace

CUresult translate(const Graph& graph, Program& program, bool is_body) {
  program.references = graph.references;
  for (const Handle handle : graph.conditions) {
    const Condition& condition = *find<Condition>(handle);
    if (find<Node>(condition.node) == nullptr) {
      return explain(CUDA_ERROR_INVALID_VALUE, "A conditional handle has no node");
    }
    program.conditions[handle] = condition.start;
  }
  std::map<CUgraphNode, std::size_t> places;
  for (const CUgraphNode node : graph.nodes) places.emplace(node, places.size());
  for (const CUgraphNode handle : graph.nodes) {
    const Node& node = *find<Node>(handle);
    if (is_body && !may_be_in_body(node.work)) {
      return explain(CUDA_ERROR_INVALID_VALUE,
                     "The body of a conditional node has a host, event, allocation or free node");
    }
    Task& task = program.tasks.emplace_back(Task{handle, node.work, {}, {}});
    for (const CUgraphNode before : node.dependencies) task.dependencies.push_back(places[before]);
    task.edges = node.edges;
    const bool has_bodies = is_body || node.work.type != CU_GRAPH_NODE_TYPE_GRAPH;
    for (const CUgraph part : node.graphs) {
      CUBIND_REQUIRE(find<Graph>(part), INVALID_VALUE);
      CUBIND_PASS_ON(translate(*find<Graph>(part), task.parts.emplace_back(), has_bodies));
    }
  }
  program.order = order_of(program.tasks);
  return program.order.size() == program.tasks.size()
             ? CUDA_SUCCESS
             : explain(CUDA_ERROR_INVALID_VALUE, "The graph has a cycle");
}

std::vector<Program*> programs_in(Program& program) {
  std::vector<Program*> found{&program};
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (Task& task : found[i]->tasks) {
      for (Program& part : task.parts) found.push_back(&part);
    }
  }
  return found;
}

void hold(Program& program) {
  for (const Program* part : programs_in(program)) hold(part->references);
}

void let_go(Program& program) {
  for (const Program* part : programs_in(program)) let_go(part->references);
}

}  // namespace cubind_mock
