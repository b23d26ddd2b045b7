// Thrust and CUB, compared with the standard library. An argument chooses a fault instead: a
// comment gives its verdict, on the line to blame.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/merge.h>
#include <thrust/remove.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

#include <algorithm>
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <map>
#include <numeric>
#include <string>

#include "device_support.hpp"

using Ints = thrust::device_vector<int>;

constexpr int n = 20'011;

template <typename T>
std::vector<T> on_host(const thrust::device_vector<T>& values) {
  std::vector<T> copy(values.size());
  cudaMemcpy(copy.data(), values.data().get(), copy.size() * sizeof(T), cudaMemcpyDeviceToHost);
  return copy;
}

std::vector<int> some_keys() {
  std::vector<int> keys(n);
  for (int i = 0; i < n; ++i) {
    keys[i] = static_cast<int>(scrambled(i) % 1000);
  }
  return keys;
}

struct IsOdd {
  __host__ __device__ bool operator()(int x) const { return x % 2 != 0; }
};

void on_integers() {
  std::vector<int> keys = some_keys();
  Ints in = keys;
  Ints out(n);
  std::vector<int> expected(n);
  thrust::inclusive_scan(in.begin(), in.end(), out.begin());
  std::inclusive_scan(keys.begin(), keys.end(), expected.begin());
  EXPECT(on_host(out) == expected);
  EXPECT(thrust::reduce(in.begin(), in.end()) == expected.back());

  out.resize(thrust::copy_if(in.begin(), in.end(), out.begin(), IsOdd()) - out.begin());
  expected.erase(std::copy_if(keys.begin(), keys.end(), expected.begin(), IsOdd()), expected.end());
  EXPECT(on_host(out) == expected);

  thrust::sort(in.begin(), in.end());
  std::sort(keys.begin(), keys.end());
  EXPECT(on_host(in) == keys);

  Ints merged(n + 5000);
  expected.resize(n + 5000);
  thrust::merge(in.begin(), in.end(), in.begin(), in.begin() + 5000, merged.begin());
  std::merge(keys.begin(), keys.end(), keys.begin(), keys.begin() + 5000, expected.begin());
  EXPECT(on_host(merged) == expected);

  Ints sums(1000);
  thrust::reduce_by_key(in.begin(), in.end(), in.begin(), out.begin(), sums.begin());
  expected.assign(1000, 0);
  for (const int key : keys) {
    expected[key] += key;
  }
  EXPECT(on_host(sums) == expected);

  in.resize(thrust::unique(in.begin(), in.end()) - in.begin());
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  EXPECT(on_host(in) == keys);

  // In place, with nothing to remove, and with elements that move.
  thrust::sequence(merged.begin(), merged.end());
  EXPECT(thrust::unique(merged.begin(), merged.end()) == merged.end());
  EXPECT(thrust::remove_if(merged.begin(), merged.end(), IsOdd()) - merged.begin() ==
         (n + 5001) / 2);
  EXPECT(merged[9000] == 18'000);
}

// Nothing ever writes its padding.
struct Record {
  char tag;
  double weight;
  int key;

  __host__ __device__ bool operator<(const Record& other) const { return key < other.key; }
};

struct Fill {
  template <typename Tuple>
  __device__ void operator()(Tuple pair) const {
    Record& record = thrust::get<0>(pair);
    record.key = thrust::get<1>(pair);
    record.tag = static_cast<char>(record.key % 100);
    record.weight = record.key / 2.0;
  }
};

void on_records() {
  constexpr int count = 3000;
  std::vector<int> keys = some_keys();
  keys.resize(count);
  const Ints in = keys;
  Record* memory = nullptr;
  cudaMalloc(&memory, count * sizeof(Record));
  const thrust::device_ptr<Record> records(memory);
  thrust::for_each_n(thrust::make_zip_iterator(records, in.begin()), count, Fill());
  thrust::sort(records, records + count);
  std::sort(keys.begin(), keys.end());
  const std::vector<Record> sorted =
      on_host(thrust::device_vector<Record>(records, records + count));
  EXPECT(std::equal(keys.begin(), keys.end(), sorted.begin(), [](int key, const Record& record) {
    return record.key == key && record.tag == key % 100 && record.weight == key / 2.0;
  }));
  cudaFree(memory);
}

__global__ void in_a_block(const int* in, int valid, int* sorted, int* total) {
  using Load = cub::BlockLoad<int, 128, 4, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Sort = cub::BlockRadixSort<int, 128, 4>;
  using Scan = cub::BlockScan<int, 128>;
  using Reduce = cub::BlockReduce<int, 128, cub::BLOCK_REDUCE_RAKING>;
  __shared__ union {
    Load::TempStorage load;
    Sort::TempStorage sort;
    Scan::TempStorage scan;
    Reduce::TempStorage reduce;
  } storage;
  __shared__ cub::WarpReduce<float>::TempStorage of_warps[4];
  const int t = threadIdx.x;
  int items[4];
  Load(storage.load).Load(in, items, valid, 1000);
  __syncthreads();
  Sort(storage.sort).Sort(items);
  __syncthreads();
  cub::StoreDirectBlocked(t, sorted, items, valid);
  int before = 0;
  Scan(storage.scan).ExclusiveSum(t, before);
  __syncthreads();
  DEVICE_EXPECT(before == t * (t - 1) / 2);
  const int sum = Reduce(storage.reduce).Sum(t, 100);
  const float of_warp = cub::WarpReduce<float>(of_warps[t / 32]).Sum(1.0F, 20);
  if (t == 0) {
    *total = sum + static_cast<int>(of_warp);
  }
}

// Calls `algorithm` once for the size of its workspace, and once to run.
template <typename Algorithm>
void with_workspace(Algorithm algorithm) {
  std::size_t bytes = 0;
  void* workspace = nullptr;
  algorithm(workspace, bytes);
  cudaMalloc(&workspace, bytes);
  EXPECT(algorithm(workspace, bytes) == cudaSuccess);
  cudaFree(workspace);
}

void with_cub() {
  std::vector<int> keys = some_keys();
  const Ints in = keys;
  const int* first = in.data().get();
  const Array<int> bins(10);
  with_workspace([&](void* workspace, std::size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(workspace, bytes, first, bins.data(), 11, 0, 1000,
                                               n);
  });
  EXPECT(bins.read()[3] ==
         std::count_if(keys.begin(), keys.end(), [](int key) { return key / 100 == 3; }));
  const Array<int> offsets(11, 700);
  with_workspace([&](void* workspace, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(workspace, bytes, first, bins.data(), 10, offsets.data(),
                                           offsets.data() + 1);
  });
  EXPECT(bins.read()[2] == std::reduce(keys.begin() + 1400, keys.begin() + 2100));
  const Array<int> sorted(500);
  in_a_block<<<1, 128>>>(first, 500, sorted, bins);
  keys.resize(500);
  std::sort(keys.begin(), keys.end());
  EXPECT(sorted.read() == keys && bins.read()[0] == 4950 + 20);
}

namespace race_in_a_functor {
struct Count {
  int* total;
  __device__ void operator()(int x) const {
    *total += x + 1;  // race
  }
};
void run() {
  const Ints in(100);
  thrust::for_each(in.begin(), in.end(), Count{Array<int>(1)});
}
}  // namespace race_in_a_functor

namespace output_too_short {
void run() {
  Ints in(1000);
  Ints out(999);
  thrust::inclusive_scan(in.begin(), in.end(), out.begin());  // memory-error
}
}  // namespace output_too_short

namespace storage_reused_without_a_barrier {
__global__ void kernel(int* out) {
  using Scan = cub::BlockScan<int, 128, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  int value = threadIdx.x;
  Scan(storage).InclusiveSum(value, value);
  Scan(storage).InclusiveSum(value, value);  // race
  out[threadIdx.x] = value;
}
void run() {
  kernel<<<1, 128>>>(Array<int>(128));
}
}  // namespace storage_reused_without_a_barrier

#define CASE(name) {#name, name::run}

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> cases = {CASE(race_in_a_functor), CASE(output_too_short),
                                                   CASE(storage_reused_without_a_barrier)};
  if (argc > 1) {
    cases.at(argv[1])();
  } else {
    with_cub();
    on_integers();
    on_records();
  }
  return exit_code();
}
