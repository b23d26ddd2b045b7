// Gives every intermediate result a device_vector, and selects with flags, a scan and a scatter.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/gather.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include <cstdint>

#include "sort_and_select.hpp"

void rank_losses(const unsigned* losses, int* order, int n) {
  thrust::device_vector<unsigned> keys(n);
  thrust::device_vector<int> numbers(n);
  thrust::copy(thrust::device, losses, losses + n, keys.begin());
  thrust::sequence(thrust::device, numbers.begin(), numbers.end());
  thrust::stable_sort_by_key(thrust::device, keys.begin(), keys.end(), numbers.begin(),
                             thrust::greater<unsigned>());
  thrust::copy(thrust::device, numbers.begin(), numbers.end(), order);
}

void running_totals(const unsigned* losses, const int* order, std::int64_t* totals, int n) {
  thrust::device_vector<std::int64_t> ranked(n);
  thrust::gather(thrust::device, order, order + n, losses, ranked.begin());
  thrust::inclusive_scan(thrust::device, ranked.begin(), ranked.end(), totals);
}

int losses_above(const unsigned* losses, unsigned limit, int* indices, int n) {
  thrust::device_vector<int> flags(n);
  thrust::device_vector<int> places(n);
  thrust::transform(thrust::device, losses, losses + n, flags.begin(),
                    [=] __host__ __device__(unsigned loss) { return loss > limit ? 1 : 0; });
  thrust::exclusive_scan(thrust::device, flags.begin(), flags.end(), places.begin());
  const thrust::counting_iterator<int> all(0);
  thrust::scatter_if(thrust::device, all, all + n, places.begin(), flags.begin(), indices);
  return thrust::reduce(thrust::device, flags.begin(), flags.end());
}
