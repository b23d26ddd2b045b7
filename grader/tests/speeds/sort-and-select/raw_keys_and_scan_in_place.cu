// Sorts a copy of the losses in uninitialized memory, and scans the looked-up losses in place.
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include "sort_and_select.hpp"

void rank_losses(const unsigned* losses, int* order, int n) {
  if (n == 0) {
    return;
  }
  unsigned* keys;
  cudaMalloc(&keys, n * sizeof(unsigned));
  thrust::copy(thrust::device, losses, losses + n, keys);
  thrust::sequence(thrust::device, order, order + n);
  thrust::stable_sort_by_key(thrust::device, keys, keys + n, order, thrust::greater<unsigned>());
  cudaFree(keys);
}

void running_totals(const unsigned* losses, const int* order, std::int64_t* totals, int n) {
  thrust::transform(thrust::device, order, order + n, totals,
                    [=] __host__ __device__(int i) { return std::int64_t{losses[i]}; });
  thrust::inclusive_scan(thrust::device, totals, totals + n, totals);
}

int losses_above(const unsigned* losses, unsigned limit, int* indices, int n) {
  thrust::counting_iterator<int> zero(0);
  return thrust::copy_if(thrust::device, zero, zero + n, indices,
                         [=] __host__ __device__(int i) { return losses[i] > limit; }) -
         indices;
}
