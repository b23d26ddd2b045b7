// Two items share each column and two share each row, in separate calls, so there are few threads.
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/tabulate.h>

#include "row_column_sums.hpp"

void row_column_sums(const double* b, double* x, int n) {
  thrust::device_vector<double> columns(2 * n);
  thrust::device_vector<double> rows(2 * n);
  thrust::tabulate(columns.begin(), columns.end(), [=] __host__ __device__(int t) {
    double s = 0;
    for (int i = t % 2; i < n; i += 2) {
      s += b[i + n * (t / 2)];
    }
    return s;
  });
  thrust::tabulate(rows.begin(), rows.end(), [=] __host__ __device__(int t) {
    double s = 0;
    for (int j = t % 2; j < n; j += 2) {
      s += b[t / 2 + n * j];
    }
    return s;
  });
  const double* c = thrust::raw_pointer_cast(columns.data());
  const double* r = thrust::raw_pointer_cast(rows.data());
  thrust::tabulate(thrust::device, x, x + n, [=] __host__ __device__(int i) {
    return n * (c[2 * i] + c[2 * i + 1] + r[2 * i] + r[2 * i + 1]);
  });
}
