// Cuts each row and column into 16 contiguous parts, which one call adds up together.
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/tabulate.h>

#include "row_column_sums.hpp"

constexpr int parts = 16;

void row_column_sums(const double* b, double* x, int n) {
  thrust::device_vector<double> storage(parts * n);
  double* sums = thrust::raw_pointer_cast(storage.data());
  const int length = (n + parts - 1) / parts;
  thrust::tabulate(thrust::device, sums, sums + parts * n, [=] __host__ __device__(int item) {
    const int i = item % n;
    const int first = item / n * length;
    double sum = 0;
    for (int k = first; k < first + length && k < n; ++k) {
      sum += b[k + n * i] + b[i + n * k];
    }
    return sum;
  });
  thrust::tabulate(thrust::device, x, x + n, [=] __host__ __device__(int i) {
    double sum = 0;
    for (int part = 0; part < parts; ++part) {
      sum += sums[part * n + i];
    }
    return n * sum;
  });
}
