// Packs each loss and its index into one 64-bit key, so the radix sort has twice the passes.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/gather.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>

#include <cstdint>

#include "sort_and_select.hpp"

struct Exceeds {
  const unsigned* losses;
  unsigned limit;

  __host__ __device__ bool operator()(int i) const { return losses[i] > limit; }
};

void rank_losses(const unsigned* losses, int* order, int n) {
  thrust::device_vector<std::uint64_t> keys(n);
  thrust::tabulate(thrust::device, keys.begin(), keys.end(), [=] __host__ __device__(int i) {
    return std::uint64_t{~losses[i]} << 32 | static_cast<unsigned>(i);
  });
  thrust::sort(thrust::device, keys.begin(), keys.end());
  thrust::transform(
      thrust::device, keys.begin(), keys.end(), order,
      [=] __host__ __device__(std::uint64_t key) { return static_cast<int>(key & 0xFFFFFFFF); });
}

void running_totals(const unsigned* losses, const int* order, std::int64_t* totals, int n) {
  thrust::gather(thrust::device, order, order + n, losses, totals);
  thrust::inclusive_scan(thrust::device, totals, totals + n, totals);
}

int losses_above(const unsigned* losses, unsigned limit, int* indices, int n) {
  const thrust::counting_iterator<int> all(0);
  return thrust::copy_if(thrust::device, all, all + n, indices, Exceeds{losses, limit}) - indices;
}
