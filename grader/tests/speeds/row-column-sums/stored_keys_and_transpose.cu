// Stores the keys and the transposed matrix in device_vectors before reduce_by_key.
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/tabulate.h>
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
  thrust::device_vector<int> keys(n * n);
  thrust::device_vector<double> by_rows(n * n);
  thrust::device_vector<int> unique_keys(n);
  thrust::device_vector<double> of_rows(n);
  thrust::tabulate(thrust::device, keys.begin(), keys.end(), Quotient{n});
  thrust::tabulate(thrust::device, by_rows.begin(), by_rows.end(), Transposed{b, n});
  thrust::reduce_by_key(thrust::device, keys.begin(), keys.end(), b, unique_keys.begin(), x);
  thrust::reduce_by_key(thrust::device, keys.begin(), keys.end(), by_rows.begin(),
                        unique_keys.begin(), of_rows.begin());
  thrust::transform(
      thrust::device, of_rows.begin(), of_rows.end(), x, x,
      [=] __host__ __device__(double row, double column) { return n * (row + column); });
}
