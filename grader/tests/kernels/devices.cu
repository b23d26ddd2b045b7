// Several devices, their properties, and the less common calls for memory and streams. The parts
// that need a second device are left out where there is none.
#include <omp.h>

#include <cstdint>
#include <cstring>

#include "support.hpp"

using Ints = Array<int>;

__device__ int table[5];

__global__ void add(int* out, const int* in, int amount) {
  out[threadIdx.x] = in[threadIdx.x] + amount;
}

int attribute(cudaDeviceAttr which) {
  int value = -1;
  OK(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

void properties() {
  cudaDeviceProp all;
  OK(cudaGetDeviceProperties(&all, 0));
  EXPECT(attribute(cudaDevAttrComputeMode) != cudaComputeModeProhibited);
  EXPECT(attribute(cudaDevAttrClockRate) > 0 && attribute(cudaDevAttrGpuOverlap) == 1);
  EXPECT(attribute(cudaDevAttrIntegrated) == all.integrated);
  EXPECT(all.maxTexture2D[1] > 0 &&
         attribute(cudaDevAttrMaxTexture2DHeight) == all.maxTexture2D[1]);
  std::size_t size = 0;
  OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 24));
  OK(cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize));
  EXPECT(size == 1 << 24);
  OK(cudaGetSymbolSize(&size, table));
  EXPECT(size == 5 * sizeof(int));
  EXPECT(std::strcmp(cudaGetErrorName(cudaErrorCapturedEvent), "cudaErrorCapturedEvent") == 0);
  EXPECT(std::strcmp(cudaGetErrorString(cudaErrorAssert), "device-side assert triggered") == 0);
}

void volumes() {
  cudaPitchedPtr volume;
  OK(cudaMalloc3D(&volume, {8, 4, 3}));
  OK(cudaMemset3D(volume, 1, {8, 4, 3}));
  OK(cudaMemset2D(static_cast<char*>(volume.ptr) + (8 * volume.pitch), volume.pitch, 2, 3, 2));
  char part[2][2][2];
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = volume;
  copy.srcPos = {2, 1, 1};
  copy.dstPtr = {part, 2, 2, 2};
  copy.extent = {2, 2, 2};
  copy.kind = cudaMemcpyDeviceToHost;
  OK(cudaMemcpy3D(&copy));
  EXPECT(part[0][0][0] == 1 && part[1][0][0] == 2 && part[1][0][1] == 1 && part[1][1][0] == 1);
  OK(cudaFree(volume.ptr));
}

void pools_and_callbacks() {
  const Ints values(32, 1);
  cudaStream_t stream;
  unsigned flags = 0;
  OK(cudaDeviceSynchronize());
  OK(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -1));
  OK(cudaStreamGetFlags(stream, &flags));
  EXPECT(flags == cudaStreamNonBlocking);

  cudaMemPoolProps wanted = {};
  wanted.allocType = cudaMemAllocationTypePinned;
  wanted.location = {cudaMemLocationTypeDevice, 0};
  cudaMemPool_t pool;
  int* temporary = nullptr;
  std::uint64_t used = 0;
  OK(cudaMemPoolCreate(&pool, &wanted));
  OK(cudaMallocFromPoolAsync(&temporary, 1024, pool, stream));
  OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
  EXPECT(used >= 1024);
  add<<<1, 32, 0, stream>>>(temporary, values, 1);
  add<<<1, 32, 0, stream>>>(values, temporary, 1);
  OK(cudaFreeAsync(temporary, stream));

  cudaError_t seen = cudaErrorUnknown;
  const auto note = [](cudaStream_t, cudaError_t status, void* to) {
    *static_cast<cudaError_t*>(to) = status;
  };
  OK(cudaStreamAddCallback(stream, note, &seen, 0));
  OK(cudaStreamSynchronize(stream));
  EXPECT(seen == cudaSuccess && values.read()[3] == 5);
  OK(cudaMemPoolDestroy(pool));
  OK(cudaStreamDestroy(stream));
}

void hints() {
  int* values = nullptr;
  OK(cudaMallocManaged(&values, 32 * sizeof(int)));
  OK(cudaMemset(values, 0, 32 * sizeof(int)));
#if CUDART_VERSION >= 13000
  const cudaMemLocation here = {cudaMemLocationTypeDevice, 0};
  OK(cudaMemPrefetchAsync(values, 32 * sizeof(int), here, 0));
#else
  const int here = 0;
  OK(cudaMemPrefetchAsync(values, 32 * sizeof(int), here));
#endif
  OK(cudaMemAdvise(values, 32 * sizeof(int), cudaMemAdviseSetPreferredLocation, here));
  OK(cudaStreamAttachMemAsync(nullptr, values, 0, cudaMemAttachGlobal));
  add<<<1, 32>>>(values, values, 4);
  OK(cudaDeviceSynchronize());
  EXPECT(values[0] == 4);
  OK(cudaFree(values));
}

__global__ void look_at(const volatile int* flag, int* count) {
  atomicAdd_system(count, 1 + (*flag / 2));
}

// Volatile and atomic accesses of the host and of a running kernel do not race.
void flags_and_counters() {
  int* shared = nullptr;
  OK(cudaMallocHost(&shared, 2 * sizeof(int)));
  shared[0] = shared[1] = 0;
  look_at<<<1, 32>>>(shared, shared + 1);
  *static_cast<volatile int*>(shared) = 1;
  EXPECT(__atomic_load_n(shared + 1, __ATOMIC_RELAXED) <= 32);
  OK(cudaDeviceSynchronize());
  EXPECT(shared[1] == 32);
  OK(cudaFreeHost(shared));
}

void a_thread_for_each_device(int count) {
  std::vector<int> results(count);
#pragma omp parallel for num_threads(count)
  for (int number = 0; number < count; ++number) {
    cudaSetDevice(number);
    const Ints values(32);
    add<<<1, 32>>>(values, values, number);
    results[number] = values.read()[0];
  }
  EXPECT(omp_get_max_threads() >= 1 && results.back() == count - 1);
  OK(cudaSetDevice(0));
}

void peers() {
  const Ints first(32, 1);
  cudaEvent_t event;
  OK(cudaEventCreate(&event));
  add<<<1, 32>>>(first, first, 10);
  OK(cudaSetDevice(1));
  const Ints second(32);
  cudaStream_t stream;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  EXPECT(cudaEventRecord(event, stream) == cudaErrorInvalidResourceHandle);
  cudaGetLastError();

  // This copy waits for both devices, and they wait for it.
  OK(cudaMemcpyPeer(second, 1, first, 0, 32 * sizeof(int)));
  add<<<1, 32>>>(second, second, 10);
  EXPECT(second.read()[1] == 21);

  OK(cudaSetDevice(0));
  add<<<1, 32>>>(first, first, 100);
  OK(cudaEventRecord(event));
  OK(cudaStreamWaitEvent(stream, event));
  OK(cudaMemcpyPeerAsync(second, 1, first, 0, 32 * sizeof(int), stream));
  OK(cudaStreamSynchronize(stream));

  int has_access = 0;
  OK(cudaDeviceCanAccessPeer(&has_access, 0, 1));
  if (has_access == 1) {
    OK(cudaDeviceEnablePeerAccess(1, 0));
    add<<<1, 32>>>(first, second, 1);
    EXPECT(first.read()[1] == 112);
  }
}

int main() {
  int count = 0;
  OK(cudaGetDeviceCount(&count));
  properties();
  volumes();
  pools_and_callbacks();
  hints();
  flags_and_counters();
  a_thread_for_each_device(count);
  if (count > 1) {
    peers();
  }
  return failures;
}
