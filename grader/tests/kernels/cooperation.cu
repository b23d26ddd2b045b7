// Threads that work together: cooperative groups, libcu++, asynchronous copies and tensor cores.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/semaphore>

#include "device_support.hpp"

#pragma nv_diag_suppress static_var_with_dynamic_init

namespace cg = cooperative_groups;
namespace wmma = nvcuda::wmma;

template <int Size>
__global__ void tiles() {
  __shared__ int cells[256];
  const auto tile = cg::tiled_partition<Size>(cg::this_thread_block());
  const int t = threadIdx.x;
  const int rank = tile.thread_rank();
  for (int turn = 0; turn < 3; ++turn) {
    cells[t] = t + turn;
    tile.sync();
    DEVICE_EXPECT(cells[t ^ (Size - 1)] == (t ^ (Size - 1)) + turn);
    tile.sync();
    DEVICE_EXPECT(cg::reduce(tile, rank, cg::plus<int>()) == Size * (Size - 1) / 2);
    DEVICE_EXPECT(cg::reduce(tile, 0.5F * rank, cg::greater<float>()) == 0.5F * (Size - 1));
    DEVICE_EXPECT(cg::inclusive_scan(tile, 2) == 2 * rank + 2);
    DEVICE_EXPECT(tile.shfl(t, 3) == t - rank + 3 && tile.any(rank == 1) && !tile.all(rank == 1));
  }
}

__global__ void irregular_groups(int* count) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const int lane = warp.thread_rank();
  const auto alike = cg::labeled_partition(warp, lane % 3);
  DEVICE_EXPECT(alike.size() == (lane % 3 == 2 ? 10 : 11) &&
                cg::exclusive_scan(alike, 1) == lane / 3);
  DEVICE_EXPECT(cg::reduce(cg::binary_partition(warp, lane < 5), 1.0F, cg::plus<float>()) ==
                (lane < 5 ? 5 : 27));
  if (lane % 4 == 1) {
    const auto active = cg::coalesced_threads();
    const int first =
        cg::invoke_one_broadcast(active, [&] { return atomicAdd(count, active.size()); });
    count[1 + first + active.thread_rank()] = 1;
  }
}

__global__ void rotate_across_grid(int* cells) {
  const cg::grid_group grid = cg::this_grid();
  const int rank = grid.thread_rank();
  const int size = grid.size();
  for (int turn = 0; turn < 3; ++turn) {
    const int next = cells[(rank + 70) % size];
    grid.sync();
    cells[rank] = next;
    grid.sync();
  }
  DEVICE_EXPECT(cells[(rank + 100) % size] == (rank + 310) % size);
}

__device__ cuda::binary_semaphore<cuda::thread_scope_device> semaphore(1);
__device__ cuda::atomic<int, cuda::thread_scope_device> flag;

__global__ void atomics(int* cells, float* real, unsigned char* bytes) {
  cuda::atomic_ref<int, cuda::thread_scope_device>(cells[0]).fetch_max(global_thread());
  cuda::atomic_ref<float>(*real).fetch_add(0.5F, cuda::memory_order_relaxed);
  cuda::atomic_ref<unsigned char, cuda::thread_scope_device>(bytes[threadIdx.x % 4]).fetch_add(1);
  if (threadIdx.x % 16 == 0) {
    semaphore.acquire();
    ++cells[1];
    semaphore.release();
  }
  if (global_thread() == 0) {
    cells[2] = 42;
    flag.store(1, cuda::memory_order_release);
    flag.notify_all();
  } else if (threadIdx.x == 33) {
    flag.wait(0, cuda::memory_order_acquire);
    DEVICE_EXPECT(cells[2] == 42);
  }
}

__global__ void barriers(const int* in) {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ alignas(16) int cells[128];
  const auto block = cg::this_thread_block();
  const int t = threadIdx.x;
  if (t == 0) {
    init(&barrier, 128);
  }
  block.sync();
  for (int turn = 0; turn < 2; ++turn) {
    cuda::memcpy_async(block, cells, in + turn, sizeof cells, barrier);
    barrier.arrive_and_wait();
    DEVICE_EXPECT(cells[127 - t] == 127 - t + turn);
    barrier.wait(barrier.arrive());
    cuda::memcpy_async(block, cells, in + 128, cuda::aligned_size_t<16>(sizeof cells), barrier);
    barrier.arrive_and_wait();
    DEVICE_EXPECT(cells[127 - t] == 255 - t);
    barrier.arrive_and_wait();
  }
  cg::memcpy_async(block, cells, in + 4, sizeof cells);
  cg::wait(block);
  DEVICE_EXPECT(cells[127 - t] == 131 - t);
}

// This barrier is made of atomic operations, since it reaches across blocks.
__global__ void across_blocks(cuda::barrier<cuda::thread_scope_device>* barrier, int* cells) {
  cells[global_thread()] = -global_thread();
  barrier->arrive_and_wait();
  DEVICE_EXPECT(cells[127 - global_thread()] == global_thread() - 127);
}

__global__ void pipelines(const int* in) {
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  __shared__ alignas(16) int stages[2][64];
  const auto block = cg::this_thread_block();
  const int t = threadIdx.x;
  auto pipeline = cuda::make_pipeline(block, &state);
  for (int used = 0, fetched = 0; used < 5; ++used) {
    for (; fetched < min(5, used + 2); ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, stages[fetched % 2], in + 64 * fetched, sizeof stages[0], pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    DEVICE_EXPECT(stages[used % 2][63 - t] == 64 * used + 63 - t);
    pipeline.consumer_release();
  }
  block.sync();
  for (int stage = 0; stage < 2; ++stage) {
    __pipeline_memcpy_async(&stages[stage][t], in + t + stage, sizeof(int));
    __pipeline_commit();
  }
  __pipeline_wait_prior(1);
  DEVICE_EXPECT(stages[0][t] == t);
  __pipeline_wait_prior(0);
  block.sync();
  DEVICE_EXPECT(stages[1][63 - t] == 64 - t);
  if (t < 16) {
    const auto to = static_cast<unsigned>(__cvta_generic_to_shared(&stages[0][4 * t]));
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2; cp.async.wait_all;" ::"r"(to),
                 "l"(in + 4 * t), "r"(t % 5 * 4)
                 : "memory");
  }
  block.sync();
  DEVICE_EXPECT(stages[0][t] == (t % 4 < t / 4 % 5 ? t : 0));
}

// One warp produces and another consumes, each with barrier instructions of its own.
__global__ void named_barriers() {
  __shared__ int cells[32];
  const int lane = threadIdx.x % 32;
  for (int turn = 0; turn < 3; ++turn) {
    if (threadIdx.x < 32) {
      cells[lane] = lane + turn;
      asm volatile("bar.arrive 1, 64;" ::: "memory");
      asm volatile("bar.sync 2, 64;" ::: "memory");
    } else if (threadIdx.x < 64) {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      DEVICE_EXPECT(cells[31 - lane] == 31 - lane + turn);
      asm volatile("bar.arrive 2, 64;" ::: "memory");
    }
  }
  if (threadIdx.x < 32) {
    cells[lane] = -1;
    asm volatile("barrier.sync 3;" ::: "memory");
  } else {
    asm volatile("barrier.sync 3; // The consumers." ::: "memory");
    DEVICE_EXPECT(cells[lane] == -1);
  }
}

__host__ __device__ int entry(int matrix, int row, int column) {
  return static_cast<int>(scrambled(matrix * 4096 + row * 64 + column) % 7) - 3;
}

// Of A B + C, which are the matrices 0, 1 and 2.
__host__ __device__ int product_entry(int row, int column, int k) {
  int sum = entry(2, row, column);
  for (int i = 0; i < k; ++i) {
    sum += entry(0, row, i) * entry(1, i, column);
  }
  return sum;
}

template <typename Layout>
constexpr bool is_by_rows = std::is_same_v<Layout, wmma::row_major>;

template <int M, int N, int K, typename In, typename Stored, typename Out, typename OfA,
          typename OfB>
__global__ void multiply(const Stored* a, const Stored* b, Out* c) {
  constexpr auto layout = is_by_rows<OfA> ? wmma::mem_row_major : wmma::mem_col_major;
  wmma::fragment<wmma::matrix_a, M, N, K, In, OfA> of_a;
  wmma::fragment<wmma::matrix_b, M, N, K, In, OfB> of_b;
  wmma::fragment<wmma::accumulator, M, N, K, Out> sums;
  wmma::load_matrix_sync(of_a, a, 32);
  wmma::load_matrix_sync(of_b, b, 32);
  wmma::load_matrix_sync(sums, c, 32, layout);
  wmma::mma_sync(sums, of_a, of_b, sums);
  for (int i = 0; i < sums.num_elements; ++i) {
    sums.x[i] = sums.x[i] + sums.x[i];
  }
  wmma::store_matrix_sync(c, sums, 32, layout);
}

template <int M, int N, int K, typename In, typename Stored, typename Out, typename OfA,
          typename OfB>
void check_layouts() {
  const auto matrix = [](int number, bool by_rows) {
    return [=](int i) {
      return by_rows ? entry(number, i / 32, i % 32) : entry(number, i % 32, i / 32);
    };
  };
  const Managed<Stored> a(1024, matrix(0, is_by_rows<OfA>));
  const Managed<Stored> b(1024, matrix(1, is_by_rows<OfB>));
  const Managed<Out> c(1024, matrix(2, is_by_rows<OfA>));
  multiply<M, N, K, In, Stored, Out, OfA, OfB><<<1, 32>>>(a, b, c);
  finish();
  int wrong = 0;
  for (int i = 0; i < M * N; ++i) {
    const Out got = c[is_by_rows<OfA> ? i / N * 32 + i % N : i % N * 32 + i / N];
    wrong += static_cast<int>(got) != 2 * product_entry(i / N, i % N, K);
  }
  EXPECT(wrong == 0);
}

template <int M, int N, int K, typename In, typename Out, typename Stored = In>
void check_shape() {
  check_layouts<M, N, K, In, Stored, Out, wmma::row_major, wmma::row_major>();
  check_layouts<M, N, K, In, Stored, Out, wmma::col_major, wmma::col_major>();
}

template <typename In, typename Out>
void check_shapes() {
  check_shape<16, 16, 16, In, Out>();
  check_shape<32, 8, 16, In, Out>();
  check_shape<8, 32, 16, In, Out>();
}

__global__ void raw_tensor_cores() {
  __shared__ alignas(16) __half a[16][16];
  __shared__ alignas(16) __half b[16][8];
  const int lane = threadIdx.x;
  for (int i = lane; i < 256; i += 32) {
    a[i / 16][i % 16] = entry(0, i / 16, i % 16);
    if (i < 128) {
      b[i / 8][i % 8] = entry(1, i / 8, i % 8);
    }
  }
  __syncwarp();
  const auto in_shared = [](void* pointer) {
    return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
  };
  unsigned x[4];
  unsigned y[2];
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])
               : "r"(in_shared(&a[lane % 16][lane / 16 * 8]))
               : "memory");
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
               : "=r"(y[0]), "=r"(y[1])
               : "r"(in_shared(b[lane % 16]))
               : "memory");
  const int row = lane / 4;
  const int column = lane % 4 * 2;
  float d[4];
  int e[4];
  for (int i = 0; i < 4; ++i) {
    d[i] = e[i] = entry(2, row + i / 2 * 8, column + i % 2);
  }
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, "
      "%9}, {%0, %1, %2, %3};"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
      : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[0]), "r"(y[1]));
  unsigned bytes[3] = {};
  for (int i = 0; i < 4; ++i) {
    bytes[0] |= (entry(0, row, 2 * column + i) & 255U) << 8 * i;
    bytes[1] |= (entry(0, row + 8, 2 * column + i) & 255U) << 8 * i;
    bytes[2] |= (entry(1, 2 * column + i, row) & 255U) << 8 * i;
  }
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.s32.s8.s8.s32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, "
      "%2, %3};"
      : "+r"(e[0]), "+r"(e[1]), "+r"(e[2]), "+r"(e[3])
      : "r"(bytes[0]), "r"(bytes[1]), "r"(bytes[2]));
  for (int i = 0; i < 4; ++i) {
    DEVICE_EXPECT(d[i] == product_entry(row + i / 2 * 8, column + i % 2, 16) && e[i] == d[i]);
  }
  asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(x[0]));
  __syncwarp();
  asm volatile("stmatrix.sync.aligned.m8n8.x1.shared.b16 [%0], {%1};" ::"r"(in_shared(b[lane % 8])),
               "r"(x[0])
               : "memory");
  __syncwarp();
  DEVICE_EXPECT(b[row][column + 1] == a[column + 1][row]);
}

void groups() {
  tiles<8><<<1, 64>>>();
  tiles<64><<<2, 256>>>();
  tiles<128><<<2, 256>>>();
  const Array<int> count(17);
  irregular_groups<<<1, 64>>>(count);
  EXPECT(count.read()[0] == 16 && count.read()[16] == 1);
  const Array<int> cells(5 * 64, 1);
  int* pointer = cells;
  void* arguments[] = {&pointer};
  cudaLaunchCooperativeKernel(reinterpret_cast<void*>(rotate_across_grid), 5, 64, arguments);
  finish();
}

void synchronisation() {
  const Array<int> cells(3);
  const Array<float> real(1);
  const Array<unsigned char> bytes(4);
  atomics<<<3, 64>>>(cells, real, bytes);
  EXPECT(cells.read()[0] == 191 && cells.read()[1] == 12 && real.read()[0] == 96 &&
         bytes.read()[3] == 48);
  using Barrier = cuda::barrier<cuda::thread_scope_device>;
  const Managed<char> room(sizeof(Barrier));
  across_blocks<<<2, 64>>>(new (room.data()) Barrier(128), Array<int>(128));
  const Array<int> in(320, 1);
  // The simulator varies the order of warps from one launch to the next.
  for (int launch = 0; launch < 2; ++launch) {
    barriers<<<2, 128>>>(in);
    pipelines<<<2, 64>>>(in);
    named_barriers<<<2, 96>>>();
  }
  finish();
}

int main() {
  raw_tensor_cores<<<1, 32>>>();
  finish();
  check_shapes<__half, float>();
  check_shapes<__half, __half>();
  check_shapes<__nv_bfloat16, float>();
  check_shapes<signed char, int>();
  check_shape<16, 16, 8, wmma::precision::tf32, float, float>();
  check_shape<8, 8, 4, double, double>();
  check_layouts<16, 16, 16, __half, __half, float, wmma::row_major, wmma::col_major>();
  check_layouts<16, 16, 16, __half, __half, float, wmma::col_major, wmma::row_major>();
  synchronisation();
  groups();
  return exit_code();
}
