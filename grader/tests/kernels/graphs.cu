// Stream capture and explicit graphs.
#include "support.hpp"

using Ints = Array<int>;
using Node = cudaGraphNode_t;

__managed__ int steps;

__global__ void step() {
  ++steps;
}

__global__ void add(int* out, const int* in, int amount) {
  out[threadIdx.x] = in[threadIdx.x] + amount;
}

__global__ void sum(int* out, const int* first, const int* second) {
  out[threadIdx.x] = first[threadIdx.x] + second[threadIdx.x];
}

cudaStream_t stream;
cudaStream_t side;

cudaGraphExec_t instantiate(cudaGraph_t graph, unsigned long long flags = 0) {
  cudaGraphExec_t ready = nullptr;
  OK(cudaGraphInstantiate(&ready, graph, flags));
  return ready;
}

void launch_and_wait(cudaGraphExec_t ready, int times = 1) {
  OK(cudaDeviceSynchronize());
  for (int i = 0; i < times; ++i) {
    OK(cudaGraphLaunch(ready, stream));
  }
  OK(cudaStreamSynchronize(stream));
}

template <typename Work>
cudaGraph_t capture(Work work) {
  cudaGraph_t graph = nullptr;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  work();
  OK(cudaStreamEndCapture(stream, &graph));
  return graph;
}

void destroy(cudaGraph_t graph, cudaGraphExec_t ready) {
  OK(cudaGraphDestroy(graph));
  OK(cudaGraphExecDestroy(ready));
}

// The arguments of `add`.
struct Addition {
  int* out;
  const int* in;
  int amount;
  void* pointers[3] = {&out, &in, &amount};
  cudaKernelNodeParams parameters = {reinterpret_cast<void*>(add), 1, 32, 0, pointers, nullptr};
};

void captured_work_runs_only_when_launched() {
  cudaGraph_t graph = capture([] { step<<<1, 1, 0, stream>>>(); });
  EXPECT(steps == 0);
  cudaGraphExec_t ready = instantiate(graph);
  launch_and_wait(ready, 3);
  EXPECT(steps == 3);

  // Launches of one executable graph are ordered, even in different streams.
  OK(cudaGraphLaunch(ready, stream));
  OK(cudaGraphLaunch(ready, side));
  OK(cudaDeviceSynchronize());
  EXPECT(steps == 5);
  destroy(graph, ready);
}

void fork_and_join() {
  const Ints in(32, 1);
  const Ints left(32);
  const Ints right(32);
  int* out = nullptr;
  cudaEvent_t event;
  OK(cudaMallocHost(&out, 32 * sizeof(int)));
  OK(cudaEventCreate(&event));
  cudaGraph_t graph = capture([&] {
    OK(cudaMemsetAsync(left, 0, 32 * sizeof(int), stream));
    OK(cudaEventRecord(event, stream));
    OK(cudaStreamWaitEvent(side, event));
    cudaStreamCaptureStatus status;
    OK(cudaStreamIsCapturing(side, &status));
    EXPECT(status == cudaStreamCaptureStatusActive);
    add<<<1, 32, 0, stream>>>(left, in, 10);
    add<<<1, 32, 0, side>>>(right, in, 100);
    OK(cudaEventRecord(event, side));
    OK(cudaStreamWaitEvent(stream, event));
    sum<<<1, 32, 0, stream>>>(in, left, right);
    OK(cudaMemcpyAsync(out, in, 32 * sizeof(int), cudaMemcpyDeviceToHost, stream));
    OK(cudaLaunchHostFunc(stream, [](void* values) { ++static_cast<int*>(values)[1]; }, out));
  });
  std::size_t count = 0;
  OK(cudaGraphGetNodes(graph, nullptr, &count));
  EXPECT(count == 6);
  OK(cudaGraphGetRootNodes(graph, nullptr, &count));
  EXPECT(count == 1);
  cudaGraphExec_t ready = instantiate(graph);
  launch_and_wait(ready, 2);
  EXPECT(out[0] == 330 && out[1] == 335);
  destroy(graph, ready);
  OK(cudaFreeHost(out));
}

template <typename Call>
void expect_invalidation(cudaError_t error, Call call) {
  cudaGraph_t graph = nullptr;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  EXPECT(call() == error);
  EXPECT(cudaStreamEndCapture(stream, &graph) == cudaErrorStreamCaptureInvalidated);
  EXPECT(graph == nullptr);
  cudaGetLastError();
}

void illegal_calls_invalidate_a_capture() {
  const Ints values(1);
  void* memory = nullptr;
  expect_invalidation(cudaErrorStreamCaptureUnsupported,
                      [] { return cudaStreamSynchronize(stream); });
  expect_invalidation(cudaErrorStreamCaptureUnsupported, [] { return cudaDeviceSynchronize(); });
  expect_invalidation(cudaErrorStreamCaptureUnsupported, [&] { return cudaMalloc(&memory, 4); });
  expect_invalidation(cudaErrorStreamCaptureImplicit,
                      [&] { return cudaMemcpy(&memory, values, 4, cudaMemcpyDeviceToHost); });
  EXPECT(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal) ==
         cudaErrorStreamCaptureUnsupported);

  cudaEvent_t event;
  cudaGraph_t graph = nullptr;
  OK(cudaEventCreate(&event));
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  OK(cudaMalloc(&memory, 4));
  OK(cudaEventRecord(event, stream));
  OK(cudaStreamWaitEvent(side, event));
  step<<<1, 1, 0, side>>>();
  EXPECT(cudaStreamEndCapture(stream, &graph) == cudaErrorStreamCaptureUnjoined);
  cudaGetLastError();
  OK(cudaFree(memory));
}

void explicit_nodes() {
  const Ints values(32);
  cudaGraph_t graph;
  Node fill;
  Node empty;
  Node kernel;
  Node child;
  OK(cudaGraphCreate(&graph, 0));
  const cudaMemsetParams thousands = {values.data(), 0, 1000, sizeof(int), 32, 1};
  OK(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &thousands));
  OK(cudaGraphAddEmptyNode(&empty, graph, &fill, 1));
  Addition one{values, values, 1};
  OK(cudaGraphAddKernelNode(&kernel, graph, &empty, 1, &one.parameters));
  one.amount = 2;  // The node has its own copy.
  cudaGraph_t inner = capture([&] { add<<<1, 32, 0, stream>>>(values, values, 20); });
  OK(cudaGraphAddChildGraphNode(&child, graph, &kernel, 1, inner));
  OK(cudaGraphDestroy(inner));
  cudaGraphExec_t ready = instantiate(graph);
  launch_and_wait(ready);
  EXPECT(values.read()[31] == 1021);

  OK(cudaGraphExecKernelNodeSetParams(ready, kernel, &one.parameters));
  launch_and_wait(ready);
  EXPECT(values.read()[31] == 1022);
  OK(cudaGraphNodeSetEnabled(ready, kernel, 0));
  launch_and_wait(ready);
  EXPECT(values.read()[31] == 1020);

  cudaGraph_t clone;
  Node twin;
  cudaGraphNodeType type;
  cudaKernelNodeParams parameters;
  OK(cudaGraphClone(&clone, graph));
  OK(cudaGraphNodeFindInClone(&twin, kernel, clone));
  OK(cudaGraphNodeGetType(twin, &type));
  OK(cudaGraphKernelNodeGetParams(twin, &parameters));
  EXPECT(type == cudaGraphNodeTypeKernel && *static_cast<int*>(parameters.kernelParams[2]) == 1);
  OK(cudaGraphDestroy(clone));
  destroy(graph, ready);
}

void updates() {
  const Ints values(32);
  cudaGraph_t first = capture([&] { add<<<1, 32, 0, stream>>>(values, values, 1); });
  cudaGraph_t second = capture([&] { add<<<1, 32, 0, stream>>>(values, values, 5); });
  cudaGraph_t longer = capture([] {
    step<<<1, 1, 0, stream>>>();
    step<<<1, 1, 0, stream>>>();
  });
  cudaGraphExec_t ready = instantiate(first);
  cudaGraphExecUpdateResultInfo update;
  OK(cudaGraphExecUpdate(ready, second, &update));
  launch_and_wait(ready);
  EXPECT(values.read()[0] == 5);
  EXPECT(cudaGraphExecUpdate(ready, longer, &update) == cudaErrorGraphExecUpdateFailure);
  EXPECT(update.result == cudaGraphExecUpdateErrorTopologyChanged);
  cudaGetLastError();
  OK(cudaGraphDestroy(second));
  OK(cudaGraphDestroy(longer));
  destroy(first, ready);
}

void events_order_a_graph_and_a_stream() {
  const Ints values(32);
  cudaEvent_t event;
  OK(cudaEventCreate(&event));
  cudaGraph_t graph = capture([&] {
    add<<<1, 32, 0, stream>>>(values, values, 1);
    OK(cudaEventRecordWithFlags(event, stream, cudaEventRecordExternal));
  });
  cudaGraphExec_t ready = instantiate(graph);
  OK(cudaGraphLaunch(ready, stream));
  OK(cudaStreamWaitEvent(side, event));
  add<<<1, 32, 0, side>>>(values, values, 1);
  EXPECT(values.read()[0] == 2);
  destroy(graph, ready);
}

void allocations() {
  const Ints values(32);
  int* temporary = nullptr;
  int* kept = nullptr;
  cudaGraph_t graph = capture([&] {
    OK(cudaMallocAsync(&temporary, 32 * sizeof(int), stream));
    OK(cudaMallocAsync(&kept, 32 * sizeof(int), stream));
    add<<<1, 32, 0, stream>>>(temporary, values, 3);
    add<<<1, 32, 0, stream>>>(kept, temporary, 4);
    OK(cudaFreeAsync(temporary, stream));
  });
  cudaGraphExec_t ready = instantiate(graph, cudaGraphInstantiateFlagAutoFreeOnLaunch);
  launch_and_wait(ready, 2);
  OK(cudaMemcpy(values, kept, 32 * sizeof(int), cudaMemcpyDeviceToDevice));
  EXPECT(values.read()[9] == 7);
  OK(cudaFree(kept));
  destroy(graph, ready);
}

#if CUDART_VERSION >= 13000
__global__ void step_until(int last, cudaGraphConditionalHandle condition) {
  cudaGraphSetConditional(condition, ++steps < last ? 1 : 0);
}

void loop() {
  cudaGraph_t graph;
  Node node;
  OK(cudaGraphCreate(&graph, 0));
  cudaGraphNodeParams parameters = {};
  cudaConditionalNodeParams& conditional = parameters.conditional;
  parameters.type = cudaGraphNodeTypeConditional;
  conditional.type = cudaGraphCondTypeWhile;
  conditional.size = 1;
  OK(cudaGraphConditionalHandleCreate(&conditional.handle, graph, 1, cudaGraphCondAssignDefault));
  OK(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &parameters));
  OK(cudaStreamBeginCaptureToGraph(stream, conditional.phGraph_out[0], nullptr, nullptr, 0,
                                   cudaStreamCaptureModeGlobal));
  step_until<<<1, 1, 0, stream>>>(9, conditional.handle);
  OK(cudaStreamEndCapture(stream, nullptr));
  cudaGraphExec_t ready = instantiate(graph);
  launch_and_wait(ready, 2);
  EXPECT(steps == 10);
  destroy(graph, ready);
}
#endif

int main() {
  OK(cudaStreamCreate(&stream));
  OK(cudaStreamCreate(&side));
  captured_work_runs_only_when_launched();
  fork_and_join();
  explicit_nodes();
  updates();
  events_order_a_graph_and_a_stream();
  allocations();
#if CUDART_VERSION >= 13000
  loop();
#endif
  illegal_calls_invalidate_a_capture();
  return failures;
}
