// Ranks with one stable sort for each hexadecimal digit, and selects by sorting flags.
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include "sort_and_select.hpp"

void rank_losses(const unsigned* losses, int* order, int n) {
  thrust::sequence(thrust::device, order, order + n);
  thrust::device_vector<int> digits(n);
  for (int shift = 0; shift < 32; shift += 4) {
    thrust::transform(
        thrust::device, order, order + n, digits.begin(),
        [=] __host__ __device__(int i) { return 15 - int((losses[i] >> shift) & 15); });
    thrust::stable_sort_by_key(thrust::device, digits.begin(), digits.end(), order);
  }
}

void running_totals(const unsigned* losses, const int* order, std::int64_t* totals, int n) {
  thrust::device_vector<std::int64_t> sorted(n);
  thrust::transform(thrust::device, order, order + n, sorted.begin(),
                    [=] __host__ __device__(int i) { return (std::int64_t)losses[i]; });
  thrust::inclusive_scan(thrust::device, sorted.begin(), sorted.end(), totals);
}

int losses_above(const unsigned* losses, unsigned limit, int* indices, int n) {
  thrust::device_vector<int> small(n);
  thrust::transform(thrust::device, losses, losses + n, small.begin(),
                    [=] __host__ __device__(unsigned loss) { return loss > limit ? 0 : 1; });
  thrust::sequence(thrust::device, indices, indices + n);
  thrust::stable_sort_by_key(thrust::device, small.begin(), small.end(), indices);
  return thrust::count(small.begin(), small.end(), 0);
}
