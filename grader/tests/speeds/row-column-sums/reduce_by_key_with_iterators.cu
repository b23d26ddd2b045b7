// Two calls of reduce_by_key, with keys from a division and a transposing iterator.
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>
#include <thrust/transform.h>

#include "row_column_sums.hpp"

struct Quotient {
  int n;

  __host__ __device__ int operator()(int index) const { return index / n; }
};

struct Transposed {
  const double* b;
  int n;

  __host__ __device__ double operator()(int index) const { return b[index % n * n + index / n]; }
};

void row_column_sums(const double* b, double* x, int n) {
  if (n == 0) {
    return;
  }
  const thrust::counting_iterator<int> indices(0);
  const auto keys = thrust::make_transform_iterator(indices, Quotient{n});
  const auto by_rows = thrust::make_transform_iterator(indices, Transposed{b, n});
  thrust::device_vector<double> of_rows(n);
  thrust::reduce_by_key(thrust::device, keys, keys + n * n, b, thrust::make_discard_iterator(), x);
  thrust::reduce_by_key(thrust::device, keys, keys + n * n, by_rows,
                        thrust::make_discard_iterator(), of_rows.begin());
  thrust::transform(
      thrust::device, of_rows.begin(), of_rows.end(), x, x,
      [=] __host__ __device__(double row, double column) { return n * (row + column); });
}
