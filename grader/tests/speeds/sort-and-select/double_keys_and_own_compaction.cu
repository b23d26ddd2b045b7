// Sorts negated doubles as keys, and selects with flags, a scan and a scatter of its own.
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include "sort_and_select.hpp"

struct Negated {
  __host__ __device__ double operator()(unsigned loss) const { return -1.0 - loss; }
};

struct LookUp {
  const unsigned* losses;

  __host__ __device__ std::int64_t operator()(int i) const { return losses[i]; }
};

struct Flag {
  unsigned limit;

  __host__ __device__ int operator()(unsigned loss) const { return loss > limit ? 1 : 0; }
};

struct Place {
  const int* counts;
  int* indices;

  __host__ __device__ void operator()(int i) const {
    const int before = i > 0 ? counts[i - 1] : 0;
    if (counts[i] != before) {
      indices[before] = i;
    }
  }
};

void rank_losses(const unsigned* losses, int* order, int n) {
  thrust::device_vector<double> keys(n);
  thrust::transform(thrust::device, losses, losses + n, keys.begin(), Negated());
  thrust::sequence(thrust::device, order, order + n);
  thrust::stable_sort_by_key(thrust::device, keys.begin(), keys.end(), order);
}

void running_totals(const unsigned* losses, const int* order, std::int64_t* totals, int n) {
  thrust::transform(thrust::device, order, order + n, totals, LookUp{losses});
  thrust::inclusive_scan(thrust::device, totals, totals + n, totals);
}

int losses_above(const unsigned* losses, unsigned limit, int* indices, int n) {
  if (n == 0) {
    return 0;
  }
  thrust::device_vector<int> counts(n);
  thrust::transform(thrust::device, losses, losses + n, counts.begin(), Flag{limit});
  thrust::inclusive_scan(counts.begin(), counts.end(), counts.begin());
  thrust::counting_iterator<int> zero(0);
  thrust::for_each(thrust::device, zero, zero + n,
                   Place{thrust::raw_pointer_cast(counts.data()), indices});
  return counts[n - 1];
}
