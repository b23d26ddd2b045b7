// reduce_by_key adds up the columns, and then one item for each row loops along it.
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>

#include "row_column_sums.hpp"

struct ColumnOf {
  int n;

  __host__ __device__ int operator()(int index) const { return index / n; }
};

struct AddRow {
  const double* b;
  double* x;
  int n;

  __host__ __device__ void operator()(int row) const {
    double sum = x[row];
    for (int column = 0; column < n; ++column) {
      sum += b[row + n * column];
    }
    x[row] = n * sum;
  }
};

void row_column_sums(const double* b, double* x, int n) {
  if (n == 0) {
    return;
  }
  const thrust::counting_iterator<int> indices(0);
  const auto keys = thrust::make_transform_iterator(indices, ColumnOf{n});
  thrust::reduce_by_key(thrust::device, keys, keys + n * n, b, thrust::make_discard_iterator(), x);
  thrust::for_each(thrust::device, indices, indices + n, AddRow{b, x, n});
}
