// Sorts complemented keys in ascending order, and gathers into the totals to scan them in place.
#include <thrust/copy.h>
#include <thrust/device_free.h>
#include <thrust/device_malloc.h>
#include <thrust/execution_policy.h>
#include <thrust/gather.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include "sort_and_select.hpp"

struct Complement {
  __host__ __device__ unsigned operator()(unsigned loss) const { return ~loss; }
};

struct Exceeds {
  unsigned limit;

  __host__ __device__ bool operator()(unsigned loss) const { return loss > limit; }
};

void rank_losses(const unsigned* losses, int* order, int n) {
  if (n == 0) {
    return;
  }
  // A device_vector would first fill the keys with zeros.
  const thrust::device_ptr<unsigned> keys = thrust::device_malloc<unsigned>(n);
  thrust::transform(thrust::device, losses, losses + n, keys, Complement());
  thrust::sequence(thrust::device, order, order + n);
  thrust::stable_sort_by_key(thrust::device, keys, keys + n, order);
  thrust::device_free(keys);
}

void running_totals(const unsigned* losses, const int* order, std::int64_t* totals, int n) {
  thrust::gather(thrust::device, order, order + n, losses, totals);
  thrust::inclusive_scan(thrust::device, totals, totals + n, totals);
}

int losses_above(const unsigned* losses, unsigned limit, int* indices, int n) {
  const thrust::counting_iterator<int> first(0);
  return thrust::copy_if(thrust::device, first, first + n, losses, indices, Exceeds{limit}) -
         indices;
}
