// At what length does the device sum an array faster than the host?
#include <thrust/execution_policy.h>
#include <thrust/mr/allocator.h>
#include <thrust/mr/device_memory_resource.h>
#include <thrust/mr/disjoint_pool.h>
#include <thrust/mr/new.h>
#include <thrust/reduce.h>

#include "device.hpp"

// By default, every thrust::reduce calls cudaMalloc and cudaFree for its temporary storage, which
// can take longer than the reduction. A memory pool keeps that storage from one call to the next.
using Pool = thrust::mr::disjoint_unsynchronized_pool_resource<thrust::device_memory_resource,
                                                               thrust::mr::new_delete_resource>;

float on_one_core(const float* values, std::size_t n) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t i = 0; i < n; ++i) {
    sum += values[i];
  }
  return sum;
}

float on_all_cores(const float* values, std::size_t n) {
  float sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
  for (std::size_t i = 0; i < n; ++i) {
    sum += values[i];
  }
  return sum;
}

int main() {
  print_device();
  print_heading("floats (microseconds)",
                {"one core", "all cores", "device", "with copy", "no pool"});
  bool is_right = true;
  for (std::size_t n = 100; n <= 100'000'000; n *= 10) {
    // Only every tenth element is 1, so that the sum is exact in a float.
    thrust::host_vector<float> host(n);
    for (std::size_t i = 0; i < n; i += 10) {
      host[i] = 1;
    }
    thrust::device_vector<float> device = host;
    const auto microseconds = [&](const auto& sum) {
      return 1e6 * device_seconds([&] { is_right &= 10.0 * sum() == static_cast<double>(n); }, 15);
    };
    // This comes first, because memory that the pool holds makes cudaMalloc faster too.
    const double no_pool =
        microseconds([&] { return thrust::reduce(device.begin(), device.end(), 0.0f); });

    Pool pool;
    thrust::mr::allocator<char, Pool> allocator(&pool);
    const auto resident = [&] {
      return thrust::reduce(thrust::device(allocator), device.begin(), device.end(), 0.0f);
    };
    const auto with_copy = [&] {
      device = host;
      return resident();
    };
    print_row(std::to_string(n), {microseconds([&] { return on_one_core(host.data(), n); }),
                                  microseconds([&] { return on_all_cores(host.data(), n); }),
                                  microseconds(resident), microseconds(with_copy), no_pool});
  }
  return is_right ? 0 : 1;
}
