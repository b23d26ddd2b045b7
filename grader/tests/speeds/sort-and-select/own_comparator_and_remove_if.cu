// A comparator of its own turns the radix sort into a merge sort, and remove_if selects.
#include <thrust/device_ptr.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/gather.h>
#include <thrust/remove.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

#include <cstdint>

#include "sort_and_select.hpp"

struct Larger {
  __host__ __device__ bool operator()(unsigned a, unsigned b) const { return a > b; }
};

void rank_losses(const unsigned* losses, int* order, int n) {
  const auto first = thrust::device_pointer_cast(losses);
  thrust::device_vector<unsigned> keys(first, first + n);
  thrust::sequence(thrust::device, order, order + n);
  thrust::stable_sort_by_key(thrust::device, keys.begin(), keys.end(), order, Larger());
}

void running_totals(const unsigned* losses, const int* order, std::int64_t* totals, int n) {
  thrust::gather(thrust::device, order, order + n, losses, totals);
  thrust::inclusive_scan(thrust::device, totals, totals + n, totals);
}

int losses_above(const unsigned* losses, unsigned limit, int* indices, int n) {
  thrust::sequence(thrust::device, indices, indices + n);
  const auto is_small = [=] __host__ __device__(int i) { return losses[i] <= limit; };
  return thrust::remove_if(thrust::device, indices, indices + n, is_small) - indices;
}
