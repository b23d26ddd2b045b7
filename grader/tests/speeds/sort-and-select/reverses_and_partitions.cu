// Sorts reversed input in ascending order and reverses the result, and selects by stable_partition.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/partition.h>
#include <thrust/reverse.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

#include "sort_and_select.hpp"

struct Exceeds {
  unsigned limit;

  __host__ __device__ bool operator()(unsigned loss) const { return loss > limit; }
};

void rank_losses(const unsigned* losses, int* order, int n) {
  // Equal losses are reversed twice, so they end in their original order.
  thrust::device_vector<unsigned> keys(n);
  thrust::reverse_copy(thrust::device, losses, losses + n, keys.begin());
  thrust::sequence(thrust::device, order, order + n, n - 1, -1);
  thrust::stable_sort_by_key(thrust::device, keys.begin(), keys.end(), order);
  thrust::reverse(thrust::device, order, order + n);
}

void running_totals(const unsigned* losses, const int* order, std::int64_t* totals, int n) {
  thrust::device_vector<std::int64_t> wide(n);
  thrust::copy(thrust::device, losses, losses + n, wide.begin());
  const auto ranked = thrust::make_permutation_iterator(wide.begin(), order);
  thrust::inclusive_scan(thrust::device, ranked, ranked + n, totals);
}

int losses_above(const unsigned* losses, unsigned limit, int* indices, int n) {
  thrust::sequence(thrust::device, indices, indices + n);
  return thrust::stable_partition(thrust::device, indices, indices + n, losses, Exceeds{limit}) -
         indices;
}
