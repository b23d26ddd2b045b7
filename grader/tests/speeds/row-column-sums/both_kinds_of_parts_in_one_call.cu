// One tabulate makes 16 interleaved parts of each column and of each row, and a second adds them.
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/tabulate.h>

#include "row_column_sums.hpp"

constexpr int parts = 16;

struct Part {
  const double* b;
  int n;

  __host__ __device__ double operator()(int t) const {
    const bool is_column = t < parts * n;
    const double* line = is_column ? b + t / parts * n : b + t % n;
    const int stride = is_column ? 1 : n;
    double sum = 0;
    for (int k = is_column ? t % parts : t / n - parts; k < n; k += parts) {
      sum += line[k * stride];
    }
    return sum;
  }
};

struct Total {
  const double* partial;
  int n;

  __host__ __device__ double operator()(int i) const {
    double sum = 0;
    for (int p = 0; p < parts; ++p) {
      sum += partial[i * parts + p] + partial[(parts + p) * n + i];
    }
    return n * sum;
  }
};

void row_column_sums(const double* b, double* x, int n) {
  thrust::device_vector<double> partial(2 * parts * n);
  thrust::tabulate(thrust::device, partial.begin(), partial.end(), Part{b, n});
  thrust::tabulate(thrust::device, x, x + n, Total{thrust::raw_pointer_cast(partial.data()), n});
}
