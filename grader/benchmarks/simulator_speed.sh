#!/usr/bin/env bash
# The simulator's speed and memory: a tree reduction as the data grows, and then as only the grid does.
set -euo pipefail
root=$(dirname "$(readlink -f "$0")")/../..
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cat >"$scratch/tree.cu" <<'END'
#include <sys/resource.h>
#include <chrono>
#include <cstdio>
__global__ void tree(const float* in, unsigned n, float* total) {
  __shared__ float cells[256];
  const int t = threadIdx.x;
  cells[t] = in[(blockIdx.x * blockDim.x + t) % n];
  __syncthreads();
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (t < half) cells[t] += cells[t + half];
    __syncthreads();
  }
  if (t == 0) atomicAdd(total, cells[0]);
}
int main(int, char** argv) {
  const int threads = 1 << atoi(argv[1]), n = 1 << atoi(argv[2]);
  float* data;
  cudaMalloc(&data, 4 * (n + 1));
  cudaMemset(data, 0, 4 * (n + 1));
  const auto start = std::chrono::steady_clock::now();
  tree<<<threads / 256, 256>>>(data, n, data + n);
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%9d threads %9d floats: %.2f M threads/s, %ld MB\n", threads, n,
              threads / time.count() / 1e6, usage.ru_maxrss / 1024);
  cudaFree(data);
}
END
"$root/forkjoin" doctor | grep -E 'compiler|cores'
for sizes in "20 20" "22 22" "20 10" "22 10" "24 10"; do
  # shellcheck disable=SC2086  # Two arguments.
  "$root/forkjoin" simulate --allow-unconfined "$scratch/tree.cu" $sizes | grep threads/s
done
