// Sorts structs of a loss and its index, and selects by ranking again and sorting the top indices.
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>
#include <thrust/transform_scan.h>

#include "sort_and_select.hpp"

struct Record {
  unsigned loss;
  int index;
};

struct MakeRecord {
  const unsigned* losses;

  __host__ __device__ Record operator()(int i) const { return {losses[i], i}; }
};

struct ComesFirst {
  __host__ __device__ bool operator()(const Record& a, const Record& b) const {
    return a.loss != b.loss ? a.loss > b.loss : a.index < b.index;
  }
};

struct IndexOf {
  __host__ __device__ int operator()(const Record& record) const { return record.index; }
};

struct LossAt {
  const unsigned* losses;

  __host__ __device__ std::int64_t operator()(int i) const { return losses[i]; }
};

struct Exceeds {
  unsigned limit;

  __host__ __device__ bool operator()(unsigned loss) const { return loss > limit; }
};

void rank_losses(const unsigned* losses, int* order, int n) {
  thrust::device_vector<Record> records(n);
  thrust::tabulate(thrust::device, records.begin(), records.end(), MakeRecord{losses});
  thrust::sort(thrust::device, records.begin(), records.end(), ComesFirst());
  thrust::transform(thrust::device, records.begin(), records.end(), order, IndexOf());
}

void running_totals(const unsigned* losses, const int* order, std::int64_t* totals, int n) {
  thrust::transform_inclusive_scan(thrust::device, order, order + n, totals, LossAt{losses},
                                   thrust::plus<std::int64_t>());
}

int losses_above(const unsigned* losses, unsigned limit, int* indices, int n) {
  const int count = thrust::count_if(thrust::device, losses, losses + n, Exceeds{limit});
  rank_losses(losses, indices, n);
  thrust::sort(thrust::device, indices, indices + count);
  return count;
}
