// Each of 64 items for a result adds strided parts of its row and its column in the same loop.
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/tabulate.h>

#include "row_column_sums.hpp"

constexpr int parts = 64;

// A warp covers 8 results and 4 parts, so the reads in both directions use whole sectors.
constexpr int group = 8;

struct PartialSum {
  const double* b;
  int n;

  __host__ __device__ double operator()(int item) const {
    const int i = item / (group * parts) * group + item % group;
    if (i >= n) {
      return 0;
    }
    double sum = 0;
    for (int j = item / group % parts; j < n; j += parts) {
      sum += b[i + n * j] + b[j + n * i];
    }
    return sum;
  }
};

struct Total {
  const double* partials;
  int n;

  __host__ __device__ double operator()(int i) const {
    const double* first = partials + i / group * group * parts + i % group;
    double sum = 0;
    for (int part = 0; part < parts; ++part) {
      sum += first[part * group];
    }
    return n * sum;
  }
};

void row_column_sums(const double* b, double* x, int n) {
  thrust::device_vector<double> partials((n + group - 1) / group * group * parts);
  thrust::tabulate(thrust::device, partials.begin(), partials.end(), PartialSum{b, n});
  thrust::tabulate(thrust::device, x, x + n, Total{thrust::raw_pointer_cast(partials.data()), n});
}
