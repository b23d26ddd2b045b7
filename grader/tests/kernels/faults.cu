// One fault at a time: the argument chooses it. A comment gives its verdict, on the line to blame.
#include <cassert>
#include <map>
#include <string>

#include "support.hpp"

using Ints = Array<int>;

namespace past_the_end {
__global__ void kernel(int* out) {
  out[global_thread()] = 1;  // memory-error
}
void run() {
  kernel<<<2, 64>>>(Ints(100));
}
}  // namespace past_the_end

namespace before_the_start {
__global__ void kernel(int* out) {
  out[threadIdx.x] = out[static_cast<int>(threadIdx.x) - 64];  // memory-error
}
void run() {
  kernel<<<1, 32>>>(Ints(32));
}
}  // namespace before_the_start

namespace past_shared {
__global__ void kernel(int* out) {
  __shared__ int cells[32];
  int* pointer = cells;
  pointer[threadIdx.x * 64] = 1;  // memory-error
  __syncthreads();
  out[threadIdx.x] = cells[0];
}
void run() {
  kernel<<<1, 32>>>(Ints(32));
}
}  // namespace past_shared

namespace past_a_row {
__global__ void kernel(int* out) {
  __shared__ int tile[4][8];
  tile[0][threadIdx.x] = 1;  // memory-error
  __syncthreads();
  out[threadIdx.x] = tile[0][0];
}
void run() {
  kernel<<<1, 9>>>(Ints(32));
}
}  // namespace past_a_row

namespace dynamic_size_in_elements {
__global__ void kernel(int* out) {
  extern __shared__ int cells[];
  cells[threadIdx.x] = 1;  // memory-error
  __syncthreads();
  out[threadIdx.x] = cells[0];
}
void run() {
  kernel<<<1, 512, 512>>>(Ints(512));
}
}  // namespace dynamic_size_in_elements

namespace misaligned {
__global__ void kernel(int* out) {
  reinterpret_cast<int4*>(out + 1)[threadIdx.x] = make_int4(1, 2, 3, 4);  // memory-error
}
void run() {
  kernel<<<1, 4>>>(Ints(32));
}
}  // namespace misaligned

namespace after_free {
__global__ void kernel(int* out) {
  *out = 1;  // memory-error
}
void run() {
  int* array = nullptr;
  cudaMalloc(&array, 4);
  cudaFree(array);
  kernel<<<1, 1>>>(array);
}
}  // namespace after_free

namespace freed_twice {
void run() {
  int* array = nullptr;
  cudaMalloc(&array, 4);
  cudaFree(array);
  cudaFree(array);  // memory-error
}
}  // namespace freed_twice

namespace unwritten_global {
__global__ void kernel(int* out) {
  out[threadIdx.x] += 1;  // memory-error
}
void run() {
  int* array = nullptr;
  cudaMalloc(&array, 128);
  cudaMemset(array, 0, 32);
  kernel<<<1, 32>>>(array);
  cudaFree(array);
}
}  // namespace unwritten_global

namespace unwritten_shared {
__global__ void kernel(int* out) {
  __shared__ int cells[64];
  if (global_thread() < 100) {
    cells[threadIdx.x] = 1;
  }
  __syncthreads();
  out[global_thread()] = cells[63 - threadIdx.x];  // memory-error
}
void run() {
  kernel<<<2, 64>>>(Ints(128));
}
}  // namespace unwritten_shared

namespace host_pointer {
__global__ void kernel(int* out) {
  *out = 1;  // memory-error
}
void run() {
  std::vector<int> host(1);
  kernel<<<1, 1>>>(host.data());
}
}  // namespace host_pointer

namespace device_pointer_on_host {
void run() {
  const Ints array(1);
  std::printf("%d\n", *array.data());  // memory-error
}
}  // namespace device_pointer_on_host

namespace copy_the_wrong_way {
void run() {
  int host = 0;
  cudaMemcpy(&host, Ints(1), 4, cudaMemcpyHostToDevice);  // memory-error
}
}  // namespace copy_the_wrong_way

namespace copy_too_long {
void run() {
  int host[2] = {};
  cudaMemcpy(Ints(1), host, 8, cudaMemcpyHostToDevice);  // memory-error
}
}  // namespace copy_too_long

namespace host_array_too_short {
void run() {
  int* host = new int[2];
  host[2 + failures] = 1;  // memory-error
  std::printf("%d\n", host[2]);
}
}  // namespace host_array_too_short

namespace no_barrier {
__global__ void kernel(int* out) {
  __shared__ int cells[64];
  cells[threadIdx.x] = threadIdx.x;
  out[threadIdx.x] = cells[threadIdx.x ^ 32];  // race
}
void run() {
  kernel<<<1, 64>>>(Ints(64));
}
}  // namespace no_barrier

namespace no_second_barrier {
__global__ void kernel(int* out) {
  __shared__ int cells[64];
  for (int round = 0; round < 2; ++round) {
    cells[threadIdx.x] = round;  // race
    __syncthreads();
    out[threadIdx.x] += cells[threadIdx.x ^ 32];
  }
}
void run() {
  kernel<<<1, 64>>>(Ints(64));
}
}  // namespace no_second_barrier

namespace trusts_the_warp {
__global__ void kernel(int* out) {
  __shared__ volatile int cells[32];
  cells[threadIdx.x] = threadIdx.x;
  out[threadIdx.x] = cells[threadIdx.x ^ 1];  // race
}
void run() {
  kernel<<<1, 32>>>(Ints(32));
}
}  // namespace trusts_the_warp

namespace reads_before_all_have_added {
__global__ void kernel(int* out) {
  __shared__ int count;
  if (threadIdx.x == 0) {
    count = 0;
  }
  __syncthreads();
  atomicAdd(&count, 1);
  if (threadIdx.x == 0) {
    *out = count;  // race
  }
}
void run() {
  kernel<<<1, 64>>>(Ints(1));
}
}  // namespace reads_before_all_have_added

namespace plain_sum {
__global__ void kernel(int* out) {
  *out += 1;  // race
}
void run() {
  kernel<<<1, 32>>>(Ints(1));
}
}  // namespace plain_sum

namespace between_blocks {
__global__ void kernel(int* out) {
  out[blockIdx.x] = 5;
  __syncthreads();
  out[2 + blockIdx.x] = out[1 - blockIdx.x];  // race
}
void run() {
  kernel<<<2, 1>>>(Ints(4));
}
}  // namespace between_blocks

namespace flag_without_a_fence {
__global__ void kernel(int* out) {
  if (blockIdx.x == 0) {
    out[1] = 42;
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
}  // namespace flag_without_a_fence

namespace flag_before_the_data {
__global__ void kernel(int* out) {
  if (blockIdx.x == 0) {
    atomicExch(out, 1);
    out[1] = 42;
    __threadfence();
    return;
  }
  while (atomicAdd(out, 0) == 0) {
  }
  out[2] = out[1];  // race
}
void run() {
  kernel<<<2, 1>>>(Ints(3));
}
}  // namespace flag_before_the_data

namespace no_barrier_with_equal_inputs {
__global__ void kernel(const int* in, int* out) {
  __shared__ int cells[64];
  int sum = 0;
  for (int tile = 0; tile < 2; ++tile) {
    cells[threadIdx.x] = in[tile * 64 + threadIdx.x];  // race
    __syncthreads();
    sum += cells[threadIdx.x ^ 1];
  }
  out[threadIdx.x] = sum;
}
void run() {
  kernel<<<1, 64>>>(Ints(128), Ints(64));
}
}  // namespace no_barrier_with_equal_inputs

namespace past_a_local_array {
__global__ void kernel(int* out) {
  int values[4] = {};
  for (unsigned i = 0; i <= threadIdx.x; ++i) {
    values[i] = out[i];  // memory-error
  }
  out[8 + threadIdx.x] = values[1];
}
void run() {
  kernel<<<1, 5>>>(Ints(16));
}
}  // namespace past_a_local_array

namespace shared_never_written {
__global__ void kernel(int* out) {
  __shared__ int total;
  out[threadIdx.x] = total;  // memory-error
}
void run() {
  kernel<<<1, 4>>>(Ints(4));
}
}  // namespace shared_never_written

namespace shift_too_far {
__global__ void kernel(int* out) {
  out[threadIdx.x] = (1U << (threadIdx.x + 1)) - 1;  // memory-error
}
void run() {
  kernel<<<1, 32>>>(Ints(32));
}
}  // namespace shift_too_far

namespace divides_by_zero {
__global__ void kernel(int* out) {
  out[threadIdx.x] = 7 / out[threadIdx.x];  // memory-error
}
void run() {
  kernel<<<1, 4>>>(Ints(4));
}
}  // namespace divides_by_zero

namespace barrier_in_each_branch {
__global__ void kernel(int* out) {
  if (threadIdx.x < 32) {
    out[threadIdx.x] = 1;
    __syncthreads();  // deadlock
  } else {
    out[threadIdx.x] = 2;
    __syncthreads();
  }
}
void run() {
  kernel<<<1, 64>>>(Ints(64));
}
}  // namespace barrier_in_each_branch

namespace waits_for_a_plain_flag {
__global__ void kernel(int* out) {
  if (threadIdx.x == 32) {
    *out = 1;
  }
  while (*out == 0) {  // race
  }
}
void run() {
  kernel<<<1, 64>>>(Ints(1));
}
}  // namespace waits_for_a_plain_flag

namespace pageable_too_early {
void run() {
  const Ints array(1);
  int host = 0;
  cudaMemcpyAsync(&host, array, 4, cudaMemcpyDeviceToHost);
  std::printf("%d\n", host);  // race
}
}  // namespace pageable_too_early

namespace upload_still_in_flight {
__global__ void kernel(int* out) {
  out[1] = out[0];  // race
}
void run() {
  const Ints array(2);
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaDeviceSynchronize();
  cudaMemcpy(array, &failures, 4, cudaMemcpyHostToDevice);
  kernel<<<1, 1, 0, stream>>>(array);
}
}  // namespace upload_still_in_flight

namespace host_function_too_early {
int result = 0;
void run() {
  cudaLaunchHostFunc(nullptr, [](void* /*unused*/) { result = 1; }, nullptr);
  std::printf("%d\n", result);  // race
}
}  // namespace host_function_too_early

namespace managed_too_early {
__global__ void kernel(int* out) {
  *out = 1;
}
void run() {
  int* array = nullptr;
  cudaMallocManaged(&array, 4);
  kernel<<<1, 1>>>(array);
  std::printf("%d\n", *array);  // race
  cudaFree(array);
}
}  // namespace managed_too_early

namespace pinned_too_early {
void run() {
  const Ints array(1);
  int* host = nullptr;
  cudaMallocHost(&host, 4);
  cudaMemcpyAsync(host, array, 4, cudaMemcpyDeviceToHost);
  std::printf("%d\n", *host);  // race
  cudaFreeHost(host);
}
}  // namespace pinned_too_early

namespace two_streams {
__global__ void kernel(int* out) {
  *out += 1;  // race
}
void run() {
  const Ints array(1);
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) {
    cudaStreamCreate(&stream);
    kernel<<<1, 1, 0, stream>>>(array);
  }
}
}  // namespace two_streams

namespace different_barriers {
__global__ void kernel(int* out) {
  if (threadIdx.x < 16) {
    out[threadIdx.x] = 1;
    __syncthreads();  // deadlock
  }
  __syncthreads();
}
void run() {
  kernel<<<1, 64>>>(Ints(64));
}
}  // namespace different_barriers

namespace skips_a_barrier {
__global__ void kernel(int* out) {
  for (int half = 32; half > 0; half /= 2) {
    if (threadIdx.x < half) {
      out[threadIdx.x] += out[threadIdx.x + half];
      __syncthreads();  // deadlock
    }
  }
}
void run() {
  kernel<<<1, 64>>>(Ints(64));
}
}  // namespace skips_a_barrier

namespace variable_as_pointer {
__device__ int cells[4];
__global__ void kernel(int* out) {
  *out = 1;
}
void run() {
  kernel<<<1, 1>>>(cells);  // memory-error
}
}  // namespace variable_as_pointer

namespace endless_wait_in_shuffle {
__global__ void kernel(int* out) {
  if (threadIdx.x < 16) {
    out[threadIdx.x] = __shfl_xor_sync(all_lanes, threadIdx.x, 1);  // deadlock
  }
  __syncthreads();
}
void run() {
  kernel<<<1, 32>>>(Ints(32));
}
}  // namespace endless_wait_in_shuffle

namespace mask_names_too_few {
__global__ void kernel(int* out) {
  out[threadIdx.x] = __shfl_sync(0xFFFF, threadIdx.x, 0);  // memory-error
}
void run() {
  kernel<<<1, 32>>>(Ints(32));
}
}  // namespace mask_names_too_few

namespace shuffle_from_absent_lane {
__global__ void kernel(int* out) {
  if (threadIdx.x < 20) {
    out[threadIdx.x] = __shfl_down_sync(all_lanes, threadIdx.x, 16);  // memory-error
  }
}
void run() {
  kernel<<<1, 32>>>(Ints(32));
}
}  // namespace shuffle_from_absent_lane

namespace endless_spin {
__global__ void kernel(int* out) {
  while (atomicAdd(out, 0) == 0) {  // deadlock
  }
}
void run() {
  kernel<<<4, 64>>>(Ints(1));
}
}  // namespace endless_spin

namespace endless_counting_spin {
__global__ void kernel(int* out) {
  for (int tries = 0; *static_cast<volatile int*>(out) == 0; ++tries) {  // deadlock
  }
}
void run() {
  kernel<<<1, 1>>>(Ints(1));
}
}  // namespace endless_counting_spin

namespace endless_wait_for_all_blocks {
__global__ void kernel(int* out) {
  atomicAdd(out, 1);
  while (atomicAdd(out, 0) < 100'000) {  // deadlock
  }
}
void run() {
  kernel<<<100'000, 1>>>(Ints(1));
}
}  // namespace endless_wait_for_all_blocks

namespace endless_loop {
__global__ void kernel(int* out) {
  for (int half = 32; half >= *out; half /= 2) {  // timeout
    __syncthreads();
  }
}
void run() {
  kernel<<<1, 64>>>(Ints(1));
}
}  // namespace endless_loop

namespace failed_assertion {
__global__ void kernel(int* out) {
  assert(out[threadIdx.x] < 5);  // crash
}
void run() {
  kernel<<<1, 8>>>(Ints(8, 1));
}
}  // namespace failed_assertion

namespace null_pointer {
__global__ void kernel(int* out) {
  *out = 1;  // crash
}
void run() {
  kernel<<<1, 1>>>(nullptr);
}
}  // namespace null_pointer

namespace refused_launch {
__global__ void kernel(int* out) {
  *out = 1;
}
void run() {
  kernel<<<1, 2048>>>(Ints(1));  // crash
}
}  // namespace refused_launch

#define CASE(name) {#name, name::run}

int main(int /*argc*/, char** argv) {
  const std::map<std::string, void (*)()> cases = {CASE(past_the_end),
                                                   CASE(before_the_start),
                                                   CASE(past_shared),
                                                   CASE(past_a_row),
                                                   CASE(dynamic_size_in_elements),
                                                   CASE(misaligned),
                                                   CASE(after_free),
                                                   CASE(freed_twice),

                                                   CASE(unwritten_global),
                                                   CASE(unwritten_shared),
                                                   CASE(host_pointer),
                                                   CASE(device_pointer_on_host),
                                                   CASE(copy_the_wrong_way),
                                                   CASE(copy_too_long),
                                                   CASE(host_array_too_short),
                                                   CASE(no_barrier),
                                                   CASE(no_second_barrier),
                                                   CASE(trusts_the_warp),
                                                   CASE(reads_before_all_have_added),
                                                   CASE(plain_sum),
                                                   CASE(between_blocks),
                                                   CASE(flag_without_a_fence),
                                                   CASE(flag_before_the_data),
                                                   CASE(no_barrier_with_equal_inputs),
                                                   CASE(past_a_local_array),
                                                   CASE(shared_never_written),
                                                   CASE(shift_too_far),
                                                   CASE(divides_by_zero),
                                                   CASE(barrier_in_each_branch),
                                                   CASE(waits_for_a_plain_flag),
                                                   CASE(pageable_too_early),
                                                   CASE(upload_still_in_flight),
                                                   CASE(host_function_too_early),
                                                   CASE(managed_too_early),
                                                   CASE(pinned_too_early),
                                                   CASE(two_streams),
                                                   CASE(different_barriers),
                                                   CASE(skips_a_barrier),
                                                   CASE(variable_as_pointer),
                                                   CASE(endless_wait_in_shuffle),
                                                   CASE(mask_names_too_few),
                                                   CASE(shuffle_from_absent_lane),
                                                   CASE(endless_spin),
                                                   CASE(endless_counting_spin),
                                                   CASE(endless_wait_for_all_blocks),
                                                   CASE(endless_loop),
                                                   CASE(failed_assertion),
                                                   CASE(null_pointer),
                                                   CASE(refused_launch)};
  cases.at(argv[1])();
  cudaDeviceSynchronize();
}
