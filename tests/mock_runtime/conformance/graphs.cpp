// Graphs as wholes: their edges, their capture, their executables and what they hold.
#include "graphs.hpp"

#include <chrono>
#include <cstdio>
#include <string>
#include <thread>

namespace {

TEST_F(Graphs, EdgesDecideTheOrder) {
  const cudaGraphNode_t nodes[] = {add_digit(graph, 1), add_digit(graph, 2), add_digit(graph, 3)};
  cudaGraphNode_t to = nullptr;
  cudaGraphEdgeData edge{};
  WORKS(WITH_EDGES(cudaGraphAddDependencies)(graph, nodes + 1, nodes, nullptr, 2));
  FAILS(InvalidValue, WITH_EDGES(cudaGraphAddDependencies)(graph, nodes + 1, nodes, nullptr, 1));
  SAME(digits(), 321);
  GIVES(size, 3, cudaGraphGetNodes(graph, nullptr, &size));
  GIVES(node, nodes[2], cudaGraphGetRootNodes(graph, &node, &(size = 1)));
  GIVES(node, nodes[1], WITH_EDGES(cudaGraphNodeGetDependencies)(nodes[0], &node, &edge, &size));
  GIVES(node, nodes[0], WITH_EDGES(cudaGraphNodeGetDependentNodes)(nodes[1], &node, &edge, &size));
  WORKS(WITH_EDGES(cudaGraphRemoveDependencies)(graph, nodes + 2, nodes + 1, nullptr, 1));
  GIVES(to, nodes[0], WITH_EDGES(cudaGraphGetEdges)(graph, &node, &to, &edge, &size));
#if CUDART_VERSION < 13000
  WORKS(cudaGraphRemoveDependencies(graph, nodes + 1, nodes, 1));
  WORKS(cudaGraphAddDependencies(graph, nodes, nodes + 1, 1));
  GIVES(to, nodes[1], cudaGraphGetEdges(graph, &node, &to, &size));
  GIVES(node, nodes[0], cudaGraphNodeGetDependencies(nodes[1], &node, &size));
  GIVES(node, nodes[1], cudaGraphNodeGetDependentNodes(nodes[0], &node, &size));
#endif
  WORKS(cudaGraphDestroyNode(nodes[1]));
  GIVES(size, 2, cudaGraphGetRootNodes(graph, nullptr, &size));
}

TEST_F(Graphs, AChildIsAClone) {
  cudaGraph_t child = nullptr;
  const cudaGraphNode_t original = add_digit(graph, 1);
  WORKS(cudaGraphClone(&child, graph));
  WORKS(cudaGraphNodeFindInClone(&node, original, child));
  const cudaGraphNode_t cloned = node;
  WORKS(cudaGraphAddEmptyNode(&node, graph, &original, 1));
  const cudaGraphNode_t empty = node;
  WORKS(cudaGraphAddChildGraphNode(&node, graph, &empty, 1, child));
  const cudaKernelNodeParams other = appending(2);
  WORKS(cudaGraphKernelNodeSetParams(cloned, &other));
  SAME(digits(), 11);
  WORKS(cudaGraphExecChildGraphNodeSetParams(executable, node, child));
  SAME(digits(), 12);
  cudaGraph_t held = nullptr;
  cudaGraphNodeType type{};
  WORKS(cudaGraphChildGraphNodeGetGraph(node, &held));
  HOLDS(held != nullptr && held != child);
  GIVES(type, cudaGraphNodeTypeGraph, cudaGraphNodeGetType(node, &type));
  WORKS(cudaGraphDestroy(child));
}

TEST_F(Graphs, ACaptureTakesNodesMadeByHand) {
  const cudaGraphNode_t first = add_digit(graph, 1);
  cudaStreamCaptureStatus status{};
  cudaGraph_t into = nullptr;
  const cudaGraphNode_t* last = nullptr;
  WORKS(cudaStreamBeginCaptureToGraph(stream, graph, &first, nullptr, 1,
                                      cudaStreamCaptureModeGlobal));
  launch_digit(2, stream);
  GIVES(status, cudaStreamCaptureStatusActive, cudaStreamIsCapturing(stream, &status));
#if CUDART_VERSION < 13000
  GIVES(size, 1, cudaStreamGetCaptureInfo(stream, &status, nullptr, &into, &last, &size));
  node = add_digit(into, 3, {last[0]});
  WORKS(cudaStreamUpdateCaptureDependencies(stream, &node, 1, cudaStreamSetCaptureDependencies));
  WORKS(cudaStreamGetCaptureInfo_v3(stream, &status, nullptr, &into, &last, nullptr, &size));
#else
  WORKS(cudaStreamGetCaptureInfo(stream, &status, nullptr, &into, &last, nullptr, &size));
  node = add_digit(into, 3, {last[0]});
#endif
  HOLDS(size == 1 && into == graph);
  node = add_digit(graph, 4, {node});
  WORKS(WITH_EDGES(cudaStreamUpdateCaptureDependencies)(stream, &node, nullptr, 1,
                                                        cudaStreamSetCaptureDependencies));
  launch_digit(5, stream);
  GIVES(into, graph, cudaStreamEndCapture(stream, &into));
  SAME(digits(), 12345);
}

TEST_F(Graphs, ACaptureForbidsAnAllocationUnlessTheThreadIsRelaxed) {
  cudaGraph_t made = nullptr;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  WORKS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  WORKS(cudaThreadExchangeStreamCaptureMode(&mode));
  SAME(mode, cudaStreamCaptureModeGlobal);
  WORKS(cudaMalloc(&address, 4));
  WORKS(cudaFree(address));
  WORKS(cudaThreadExchangeStreamCaptureMode(&mode));
  FAILS(StreamCaptureUnsupported, cudaMalloc(&address, 4));
  FAILS(StreamCaptureInvalidated, cudaStreamEndCapture(stream, &made));
  FAILS(IllegalState, cudaStreamEndCapture(stream, &made));
}

TEST_F(Graphs, ACaptureForbidsFreeingNothingAndAPrefetch) {
  cudaGraph_t made = nullptr;
  WORKS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  FAILS(StreamCaptureUnsupported, cudaFree(nullptr));
  FAILS(StreamCaptureInvalidated, cudaStreamEndCapture(stream, &made));
#if CUDART_VERSION >= 13000
  WORKS(cudaMallocManaged(&address, 4096));
  WORKS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  FAILS(StreamCaptureUnsupported,
        cudaMemPrefetchAsync(address, 4096, {cudaMemLocationTypeDevice, 0}, 0, stream));
  FAILS(StreamCaptureInvalidated, cudaStreamEndCapture(stream, &made));
  WORKS(cudaFree(address));
#endif
}

TEST_F(Graphs, AnExecutableIsUpdatedFromALikeGraph) {
  node = add_digit(graph, 1);
  cudaGraphInstantiateParams asked{};
  asked.flags = cudaGraphInstantiateFlagUpload | cudaGraphInstantiateFlagUseNodePriority |
                cudaGraphInstantiateFlagAutoFreeOnLaunch;
  asked.uploadStream = stream;
  GIVES(asked.result_out, cudaGraphInstantiateSuccess,
        cudaGraphInstantiateWithParams(&executable, graph, &asked));
  unsigned long long kept = 0;
  GIVES(kept, cudaGraphInstantiateFlagAutoFreeOnLaunch, cudaGraphExecGetFlags(executable, &kept));
  const cudaKernelNodeParams other = appending(2);
  WORKS(cudaGraphKernelNodeSetParams(node, &other));
  SAME(digits(), 1);
  cudaGraphExecUpdateResultInfo outcome{};
  GIVES(outcome.result, cudaGraphExecUpdateSuccess,
        cudaGraphExecUpdate(executable, graph, &outcome));
  WORKS(cudaGraphUpload(executable, stream));
  SAME(digits(), 2);
  WORKS(cudaGraphNodeSetEnabled(executable, node, 0));
  GIVES(flags, 0, cudaGraphNodeGetEnabled(executable, node, &flags));
  SAME(digits(), 0);
  add_digit(graph, 3, {node});
  FAILS(GraphExecUpdateFailure, cudaGraphExecUpdate(executable, graph, &outcome));
  SAME(outcome.result, cudaGraphExecUpdateErrorTopologyChanged);
}

TEST_F(Graphs, AnAllocationStaysWithTheGraphsUntilATrim) {
  cudaMemAllocNodeParams wanted{};
  wanted.poolProps.allocType = cudaMemAllocationTypePinned;
  wanted.poolProps.location.type = cudaMemLocationTypeDevice;
  wanted.bytesize = 64 << 20;
  WORKS(cudaGraphAddMemAllocNode(&node, graph, nullptr, 0, &wanted));
  const cudaGraphNode_t allocation = node;
  cudaMemAllocNodeParams found{};
  GIVES(found.dptr, wanted.dptr, cudaGraphMemAllocNodeGetParams(node, &found));
  WORKS(cudaGraphAddMemFreeNode(&node, graph, &allocation, 1, wanted.dptr));
  GIVES(address, wanted.dptr, cudaGraphMemFreeNodeGetParams(node, &address));
  WORKS(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  digits();
  WORKS(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrReservedMemCurrent, &size));
  HOLDS(size >= wanted.bytesize);
  WORKS(cudaDeviceGraphMemTrim(0));
  WORKS(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrReservedMemHigh, &(size = 0)));
  WORKS(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrReservedMemHigh, &size));
  HOLDS(size < wanted.bytesize);
}

TEST_F(Graphs, AUserObjectEndsWithItsLastReference) {
  static int ended = 0;
  const auto ends_within = [](int rounds) {
    while (rounds-- > 0 && __atomic_load_n(&ended, __ATOMIC_SEQ_CST) == 0) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return __atomic_exchange_n(&ended, 0, __ATOMIC_SEQ_CST);
  };
  cudaUserObject_t object = nullptr;
  WORKS(cudaUserObjectCreate(&object, &ended, count_up, 1, cudaUserObjectNoDestructorSync));
  WORKS(cudaUserObjectRetain(object, 2));
  WORKS(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
  WORKS(cudaUserObjectRelease(object, 2));
  SAME(ends_within(1), 0);
  WORKS(cudaGraphReleaseUserObject(graph, object, 1));
  SAME(ends_within(300), 1);
}

TEST_F(Graphs, ADrawingIsWritten) {
  const std::string path = testing::TempDir() + "graph" + std::to_string(number(&node)) + ".dot";
  WORKS(cudaGraphDebugDotPrint(graph, path.c_str(), cudaGraphDebugDotFlagsVerbose));
  SAME(std::remove(path.c_str()), 0);
  FAILS(OperatingSystem, cudaGraphDebugDotPrint(graph, (path + "/inside").c_str(), 0));
}

}  // namespace
