// Faults with graphs, stream-ordered memory, textures and several devices, one at a time. The
// argument chooses it. A comment gives its verdict, on the line to blame.
#include <map>
#include <string>

#include "support.hpp"

using Ints = Array<int>;

__global__ void set_ones(int* out) {
  out[threadIdx.x] = 1;
}

__global__ void fetch(int* out, cudaTextureObject_t texture) {
  out[0] = tex2D<int>(texture, 1, 1);
}

cudaStream_t new_stream() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  return stream;
}

void make_wait(cudaStream_t waiting, cudaStream_t awaited) {
  cudaEvent_t event;
  cudaEventCreate(&event);
  cudaEventRecord(event, awaited);
  cudaStreamWaitEvent(waiting, event);
}

cudaGraph_t end_capture(cudaStream_t stream) {
  cudaGraph_t graph = nullptr;
  cudaStreamEndCapture(stream, &graph);
  return graph;
}

void launch(cudaGraph_t graph, cudaStream_t stream) {
  cudaGraphExec_t ready = nullptr;
  cudaGraphInstantiate(&ready, graph, 0);
  cudaGraphLaunch(ready, stream);
}

cudaResourceDesc new_array() {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  const cudaChannelFormatDesc channels = cudaCreateChannelDesc<int>();
  cudaMallocArray(&resource.res.array.array, &channels, 4, 4, cudaArraySurfaceLoadStore);
  return resource;
}

cudaTextureObject_t texture_of(const cudaResourceDesc& resource) {
  const cudaTextureDesc how = {};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &how, nullptr);
  return texture;
}

namespace unordered_nodes {
void run() {
  const Ints values(32);
  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaGraphCreate(&graph, 0);
  const cudaMemsetParams fill = {values.data(), 0, 1, sizeof(int), 32, 1};
  cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill);
  cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill);  // race
  launch(graph, nullptr);
}
}  // namespace unordered_nodes

namespace unordered_branches {
__global__ void kernel(int* out, const int* in) {
  out[threadIdx.x] = in[threadIdx.x];  // race
}
void run() {
  const Ints first(32);
  const Ints second(32);
  cudaStream_t stream = new_stream();
  cudaStream_t side = new_stream();
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  make_wait(side, stream);
  set_ones<<<1, 32, 0, stream>>>(first);
  kernel<<<1, 32, 0, side>>>(second, first);
  make_wait(stream, side);
  launch(end_capture(stream), stream);
}
}  // namespace unordered_branches

namespace graph_not_awaited {
void run() {
  int* values = nullptr;
  cudaMallocManaged(&values, 32 * sizeof(int));
  cudaStream_t stream = new_stream();
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  set_ones<<<1, 32, 0, stream>>>(values);
  launch(end_capture(stream), stream);
  std::printf("%d\n", values[0]);  // race
  cudaFree(values);
}
}  // namespace graph_not_awaited

namespace waits_during_capture {
void run() {
  cudaStream_t stream = new_stream();
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaStreamSynchronize(stream);  // crash
  launch(end_capture(stream), stream);
}
}  // namespace waits_during_capture

namespace default_stream_during_capture {
void run() {
  const Ints values(32);
  cudaStream_t stream = new_stream();
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  set_ones<<<1, 32>>>(values);  // crash
  launch(end_capture(stream), stream);
}
}  // namespace default_stream_during_capture

namespace graph_outlives_its_memory {
void run() {
  cudaStream_t stream = new_stream();
  int* values = nullptr;
  cudaMalloc(&values, 32 * sizeof(int));
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  set_ones<<<1, 32, 0, stream>>>(values);
  cudaGraph_t graph = end_capture(stream);
  cudaFree(values);  // memory-error
  launch(graph, stream);
}
}  // namespace graph_outlives_its_memory

namespace allocated_in_another_stream {
void run() {
  int* values = nullptr;
  cudaMallocAsync(&values, 32 * sizeof(int), new_stream());  // race
  set_ones<<<1, 32, 0, new_stream()>>>(values);
  cudaFree(values);
}
}  // namespace allocated_in_another_stream

namespace freed_in_another_stream {
void run() {
  int* values = nullptr;
  cudaStream_t stream = new_stream();
  cudaMallocAsync(&values, 32 * sizeof(int), stream);
  set_ones<<<1, 32, 0, stream>>>(values);
  cudaFreeAsync(values, new_stream());  // race
}
}  // namespace freed_in_another_stream

namespace unwritten_texture {
__global__ void kernel(int* out, cudaTextureObject_t texture) {
  out[0] = tex2D<int>(texture, 1, 1);  // memory-error
}
void run() {
  const cudaResourceDesc square = new_array();
  kernel<<<1, 1>>>(Ints(1), texture_of(square));
  cudaFreeArray(square.res.array.array);
}
}  // namespace unwritten_texture

namespace freed_texture {
void run() {
  const cudaResourceDesc square = new_array();
  const cudaTextureObject_t texture = texture_of(square);
  cudaFreeArray(square.res.array.array);  // memory-error
  fetch<<<1, 1>>>(Ints(1), texture);
}
}  // namespace freed_texture

namespace destroyed_texture {
void run() {
  const cudaTextureObject_t texture = texture_of(new_array());
  cudaDestroyTextureObject(texture);  // memory-error
  fetch<<<1, 1>>>(Ints(1), texture);
}
}  // namespace destroyed_texture

namespace writes_under_a_texture {
__global__ void kernel(int* values, cudaTextureObject_t texture) {
  values[threadIdx.x] = tex1Dfetch<int>(texture, threadIdx.x + 1) + 1;  // race
}
void run() {
  const Ints values(64, 1);
  cudaResourceDesc line = {};
  line.resType = cudaResourceTypeLinear;
  line.res.linear = {values.data(), cudaCreateChannelDesc<int>(), 64 * sizeof(int)};
  kernel<<<1, 64>>>(values, texture_of(line));
}
}  // namespace writes_under_a_texture

namespace past_a_surface {
__global__ void kernel(cudaSurfaceObject_t surface) {
  surf2Dwrite(1, surface, threadIdx.x * sizeof(int), 0);  // memory-error
}
void run() {
  const cudaResourceDesc square = new_array();
  cudaSurfaceObject_t surface = 0;
  cudaCreateSurfaceObject(&surface, &square);
  kernel<<<1, 5>>>(surface);
}
}  // namespace past_a_surface

namespace memory_of_another_device {
__global__ void kernel(int* out) {
  out[0] = 1;  // memory-error
}
void run() {
  const Ints values(1);
  cudaSetDevice(1);
  kernel<<<1, 1>>>(values);
}
}  // namespace memory_of_another_device

namespace stream_of_another_device {
void run() {
  cudaStream_t stream = new_stream();
  cudaSetDevice(1);
  set_ones<<<1, 32, 0, stream>>>(Ints(32));  // crash
}
}  // namespace stream_of_another_device

namespace waits_for_the_wrong_device {
void run() {
  int* values = nullptr;
  cudaMallocHost(&values, 32 * sizeof(int));
  set_ones<<<1, 32>>>(values);
  cudaSetDevice(1);
  cudaDeviceSynchronize();
  std::printf("%d\n", values[0]);  // race
  cudaFreeHost(values);
}
}  // namespace waits_for_the_wrong_device

namespace peer_copy_too_early {
void run() {
  const Ints first(32);
  set_ones<<<1, 32>>>(first);
  cudaSetDevice(1);
  const Ints second(32);
  cudaMemcpyPeerAsync(second, 1, first, 0, 32 * sizeof(int), new_stream());  // race
}
}  // namespace peer_copy_too_early

#define CASE(name) {#name, name::run}

int main(int /*argc*/, char** argv) {
  const std::map<std::string, void (*)()> cases = {CASE(unordered_nodes),
                                                   CASE(unordered_branches),
                                                   CASE(graph_not_awaited),
                                                   CASE(waits_during_capture),
                                                   CASE(default_stream_during_capture),
                                                   CASE(graph_outlives_its_memory),
                                                   CASE(allocated_in_another_stream),
                                                   CASE(freed_in_another_stream),
                                                   CASE(unwritten_texture),
                                                   CASE(freed_texture),
                                                   CASE(destroyed_texture),
                                                   CASE(writes_under_a_texture),
                                                   CASE(past_a_surface),
                                                   CASE(memory_of_another_device),
                                                   CASE(stream_of_another_device),
                                                   CASE(waits_for_the_wrong_device),
                                                   CASE(peer_copy_too_early)};
  cases.at(argv[1])();
  cudaDeviceSynchronize();
}
