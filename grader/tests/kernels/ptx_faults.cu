// Faults that only the interpreter of PTX finds. The argument chooses one, and a comment gives its
// verdict, on the line to blame. With no argument, it runs right programs that look like faults.
#include <cooperative_groups.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include <map>
#include <string>

#include "device_support.hpp"

using Ints = Array<int>;

template <typename T>
struct Unwritten {
  T* data = nullptr;
  explicit Unwritten(int size) { cudaMalloc(&data, size * sizeof(T)); }
  ~Unwritten() { cudaFree(data); }
};

namespace block_atomic_across_blocks {
__global__ void kernel(int* out) {
  atomicAdd_block(out, 1);  // race
}
void run() {
  kernel<<<2, 32>>>(Ints(1));
}
}  // namespace block_atomic_across_blocks

namespace grid_barrier_left_out {
__global__ void kernel(int* first, int* second) {
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  const int i = static_cast<int>(grid.thread_rank());
  grid.sync();
  first[i] = i + 1;
  second[i] = first[(i + 64) % 128];  // race
  grid.sync();
}
void run() {
  const Ints cells(256);
  int* first = cells.data();
  int* second = cells.data() + 128;
  void* arguments[] = {&first, &second};
  cudaLaunchCooperativeKernel(kernel, 2, 64, arguments);
}
}  // namespace grid_barrier_left_out

namespace block_fence_across_blocks {
__global__ void kernel(int* out) {
  if (blockIdx.x == 0) {
    out[1] = 42;
    __threadfence_block();
    atomicExch(out, 1);
    return;
  }
  while (atomicAdd(out, 0) == 0) {
  }
  __threadfence();
  out[2] = out[1];  // race
}
void run() {
  kernel<<<2, 1>>>(Ints(3));
}
}  // namespace block_fence_across_blocks

namespace reader_without_a_fence {
__global__ void kernel(int* out) {
  if (blockIdx.x == 0) {
    out[1] = 42;
    __threadfence();
    atomicExch(out, 1);
    return;
  }
  while (atomicAdd(out, 0) == 0) {
  }
  out[2] = out[1];  // race
}
void run() {
  kernel<<<2, 1>>>(Ints(3));
}
}  // namespace reader_without_a_fence

namespace copy_not_waited_for {
__global__ void kernel(const int* in, int* out) {
  __shared__ int cells[32];
  __pipeline_memcpy_async(&cells[threadIdx.x], in + threadIdx.x, sizeof(int));  // race
  __pipeline_commit();
  __syncthreads();
  out[threadIdx.x] = cells[threadIdx.x];
}
void run() {
  kernel<<<1, 32>>>(Ints(32), Ints(32));
}
}  // namespace copy_not_waited_for

namespace no_barrier_after_the_wait {
__global__ void kernel(const int* in, int* out) {
  __shared__ int cells[64];
  __pipeline_memcpy_async(&cells[threadIdx.x], in + threadIdx.x, sizeof(int));  // race
  __pipeline_commit();
  __syncthreads();
  __pipeline_wait_prior(0);
  out[threadIdx.x] = cells[63 - threadIdx.x];
}
void run() {
  kernel<<<1, 64>>>(Ints(64), Ints(64));
}
}  // namespace no_barrier_after_the_wait

namespace no_barrier_before_wmma {
namespace wmma = nvcuda::wmma;
__global__ void kernel(float* out) {
  __shared__ alignas(32) float tile[256];
  tile[threadIdx.x] = threadIdx.x;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
  wmma::load_matrix_sync(sums, tile, 16, wmma::mem_row_major);  // race
  wmma::store_matrix_sync(out + threadIdx.x / 32 * 256, sums, 16, wmma::mem_row_major);
}
void run() {
  kernel<<<1, 256>>>(Array<float>(2048));
}
}  // namespace no_barrier_before_wmma

namespace no_barrier_before_ldmatrix {
__global__ void kernel(int* out) {
  __shared__ alignas(16) int rows[64];
  rows[threadIdx.x] = threadIdx.x;  // race
  const auto row = static_cast<unsigned>(__cvta_generic_to_shared(rows + threadIdx.x % 8 * 8));
  int x = 0;
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(x) : "r"(row));
  out[threadIdx.x] = x;
}
void run() {
  kernel<<<1, 64>>>(Ints(64));
}
}  // namespace no_barrier_before_ldmatrix

namespace unwritten_through_shared_memory {
__global__ void kernel(const int* in, int* out) {
  __shared__ int cells[32];
  cells[threadIdx.x] = in[threadIdx.x] + 1;  // memory-error
  __syncthreads();
  out[threadIdx.x] = cells[31 - threadIdx.x];
}
void run() {
  kernel<<<1, 32>>>(Unwritten<int>(32).data, Ints(32));
}
}  // namespace unwritten_through_shared_memory

namespace unwritten_through_a_shuffle {
__global__ void kernel(int* out) {
  __shared__ int cells[32];
  if (threadIdx.x < 31) {
    cells[threadIdx.x] = 1;
  }
  __syncthreads();
  int sum = cells[threadIdx.x];  // memory-error
  for (int distance = 16; distance > 0; distance /= 2) {
    sum += __shfl_down_sync(all_lanes, sum, distance);
  }
  if (threadIdx.x == 0) {
    *out = sum;
  }
}
void run() {
  kernel<<<1, 32>>>(Ints(1));
}
}  // namespace unwritten_through_a_shuffle

namespace last_element_unwritten {
__global__ void kernel(const int* in, int* out) {
  out[threadIdx.x] = in[threadIdx.x];  // memory-error
}
void run() {
  const Unwritten<int> in(32);
  cudaMemset(in.data, 0, 31 * sizeof(int));
  kernel<<<1, 32>>>(in.data, Ints(32));
}
}  // namespace last_element_unwritten

namespace offset_by_arrival {
__global__ void kernel(int* total, int* offsets) {
  offsets[blockIdx.x] = atomicAdd(total, 1);
}
void run() {
  const Ints offsets(8);
  kernel<<<8, 1>>>(Ints(1), offsets);
  std::puts(offsets.read() == Ints(8, 1).read() ? "in order" : "out of order");
}
}  // namespace offset_by_arrival

namespace leaks {
void run() {
  int* first = nullptr;
  int* second = nullptr;
  cudaMalloc(&first, 100);
  cudaMalloc(&second, 200);
  offset_by_arrival::kernel<<<1, 1>>>(Ints(1), second);
}
}  // namespace leaks

namespace right {
// Lanes 4 to 31 load cells that nothing wrote, and no result depends on them.
__global__ void scan_of_four() {
  __shared__ int cells[32];
  const int t = threadIdx.x;
  if (t < 4) {
    cells[t] = 1;
  }
  __syncthreads();
  int sum = cells[t];
  for (int distance = 1; distance < 32; distance *= 2) {
    const int left = __shfl_up_sync(all_lanes, sum, distance);
    sum += t >= distance ? left : 0;
  }
  DEVICE_EXPECT(t >= 4 || sum == t + 1);
}

struct Padded {
  char tag;
  double weight;
  int key;
};

__global__ void fill(Padded* records) {
  records[threadIdx.x].tag = 'a';
  records[threadIdx.x].weight = 0.5;
  records[threadIdx.x].key = threadIdx.x;
}

__global__ void copy_padding(const Padded* in, Padded* out) {
  __shared__ Padded staged[32];
  Padded record = in[threadIdx.x];
  record.key += record.tag;
  record.weight *= 2;
  staged[threadIdx.x] = record;
  out[threadIdx.x] = record;
  __syncthreads();
  out[32 + threadIdx.x] = staged[31 - threadIdx.x];
}

// The compiler loads all four fields at once, while other threads write the one that is not used.
__global__ void widened(float4* points) {
  const float4& other = points[63 - threadIdx.x];
  points[threadIdx.x].w = other.x + other.y + other.z;
}

// The compiler may load `cell` before it knows whether the thread needs it.
__global__ void speculated(int* out, int reader) {
  __shared__ int cell;
  __shared__ int never_written[2];
  if (threadIdx.x == reader) {
    cell = out[reader] + 7;
  }
  __syncwarp();
  const int value = threadIdx.x / 32 == reader / 32 ? cell : 1;
  out[threadIdx.x] = value + (reader < 0 ? never_written[1] : 0);
}

__global__ void speculated_in_a_loop(float* out, int count) {
  __shared__ float total;
  if (threadIdx.x == 0) {
    total = 0;
  }
  __syncthreads();
  float sum = 1;
  for (int i = 0; i < count; ++i) {
    if (threadIdx.x == 0) {
      total += out[0];
    }
    __syncwarp();
    if (threadIdx.x == 0) {
      sum += 2 * total;
    }
  }
  out[threadIdx.x] = sum;
}

struct Flags {
  unsigned low : 3;
  unsigned high : 5;
};

// Setting a bit field reads the word around it.
__global__ void set_bit_fields(Flags* flags) {
  flags[threadIdx.x].high = 3;
  flags[32 + threadIdx.x].low = 0;
}

// The index checks must leave all of these as they are.
struct Grid {
  int cells[2][3];
  __device__ int& operator[](int i) { return cells[i / 3][i % 3]; }
};

template <typename T, int N>
__device__ T last_of(const T (&values)[N]) {
  return values[N - 1];
}

__global__ void subscripts(int one) {
  enum Index { first, second };
  Grid grids[2] = {}, *pointers[2] = {&grids[0], &grids[1]};
  int values[3] = {1, 2, 3}, (*row)[3] = &grids[one].cells[second];
  const auto at = [&values](int i) { return values[i]; };
  (*row)[one] = at(one) * values[values[first]];
  int sum = 0;
  for (const int* each = &values[0]; each != &values[3]; ++each) {
    sum += *each;
  }
  auto [x, y, z] = values;
  DEVICE_EXPECT((*pointers[one])[4] == 4 && sum == x + y + z && last_of(values) == 3);
}

void run() {
  scan_of_four<<<1, 32>>>();
  const Unwritten<Padded> records(96);
  fill<<<1, 32>>>(records.data);
  copy_padding<<<1, 32>>>(records.data, records.data + 32);
  widened<<<1, 64>>>(Array<float>(256, 1).as<float4>());
  speculated<<<1, 64>>>(Ints(64), 40);
  speculated_in_a_loop<<<1, 64>>>(Array<float>(64), 5);
  set_bit_fields<<<1, 32>>>(Unwritten<Flags>(64).data);
  subscripts<<<1, 1>>>(1);
}
}  // namespace right

#define CASE(name) {#name, name::run}

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> cases = {CASE(block_atomic_across_blocks),
                                                   CASE(block_fence_across_blocks),
                                                   CASE(grid_barrier_left_out),
                                                   CASE(reader_without_a_fence),
                                                   CASE(copy_not_waited_for),
                                                   CASE(no_barrier_after_the_wait),
                                                   CASE(no_barrier_before_wmma),
                                                   CASE(no_barrier_before_ldmatrix),
                                                   CASE(unwritten_through_shared_memory),
                                                   CASE(unwritten_through_a_shuffle),
                                                   CASE(last_element_unwritten),
                                                   CASE(offset_by_arrival),
                                                   CASE(leaks),
                                                   CASE(right)};
  cases.at(argc > 1 ? argv[1] : "right")();
  return exit_code();
}
