// Sorts the indices with a comparator that looks the losses up: a merge sort with gathers.
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/gather.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

#include <cstdint>

#include "sort_and_select.hpp"

struct Exceeds {
  const unsigned* losses;
  unsigned limit;

  __host__ __device__ bool operator()(int i) const { return losses[i] > limit; }
};

void rank_losses(const unsigned* losses, int* order, int n) {
  thrust::sequence(thrust::device, order, order + n);
  thrust::stable_sort(thrust::device, order, order + n,
                      [=] __host__ __device__(int i, int j) { return losses[i] > losses[j]; });
}

void running_totals(const unsigned* losses, const int* order, std::int64_t* totals, int n) {
  thrust::gather(thrust::device, order, order + n, losses, totals);
  thrust::inclusive_scan(thrust::device, totals, totals + n, totals);
}

int losses_above(const unsigned* losses, unsigned limit, int* indices, int n) {
  const thrust::counting_iterator<int> all(0);
  return thrust::copy_if(thrust::device, all, all + n, indices, Exceeds{losses, limit}) - indices;
}
