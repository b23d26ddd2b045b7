// Stores b plus its transpose, scans all of it in place, and subtracts the totals at the ends of
// neighbouring columns.
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <thrust/tabulate.h>

#include "row_column_sums.hpp"

struct PlusTranspose {
  const double* b;
  int n;

  __host__ __device__ double operator()(int k) const { return b[k] + b[k / n + n * (k % n)]; }
};

struct Difference {
  const double* totals;
  int n;

  __host__ __device__ double operator()(int i) const {
    const double before = i > 0 ? totals[i * n - 1] : 0;
    return n * (totals[(i + 1) * n - 1] - before);
  }
};

void row_column_sums(const double* b, double* x, int n) {
  thrust::device_vector<double> totals(n * n);
  thrust::tabulate(totals.begin(), totals.end(), PlusTranspose{b, n});
  thrust::inclusive_scan(totals.begin(), totals.end(), totals.begin());
  thrust::tabulate(thrust::device, x, x + n,
                   Difference{thrust::raw_pointer_cast(totals.data()), n});
}
