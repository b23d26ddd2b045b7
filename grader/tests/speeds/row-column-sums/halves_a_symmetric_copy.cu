// Stores b plus its transpose, and halves the number of columns with each transform.
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>

#include "row_column_sums.hpp"

struct PlusTranspose {
  const double* b;
  int n;

  __host__ __device__ double operator()(int index) const {
    return b[index] + b[index / n + n * (index % n)];
  }
};

struct Times {
  int n;

  __host__ __device__ double operator()(double sum) const { return n * sum; }
};

void row_column_sums(const double* b, double* x, int n) {
  thrust::device_vector<double> sums(n * n);
  const auto first = sums.begin();
  thrust::tabulate(thrust::device, first, sums.end(), PlusTranspose{b, n});
  for (int columns = n; columns > 1; columns = (columns + 1) / 2) {
    const int kept = (columns + 1) / 2;
    thrust::transform(thrust::device, first, first + (columns - kept) * n, first + kept * n, first,
                      thrust::plus<double>());
  }
  thrust::transform(thrust::device, first, first + n, x, Times{n});
}
