// Transform, reduce, scan, sort and select, on one week of rainfall.
#include <thrust/copy.h>
#include <thrust/functional.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include "device.hpp"

using Vector = thrust::device_vector<float>;

struct LitresOnRoof {
  float square_metres;
  __host__ __device__ float operator()(float millimetres) const {
    return square_metres * millimetres;
  }
};

struct IsWet {
  __host__ __device__ bool operator()(float millimetres) const { return millimetres > 0; }
};

void show(const char* name, const Vector& on_device) {
  const thrust::host_vector<float> values = on_device;  // One transfer for all elements.
  std::printf("%-10s", name);
  for (const float value : values) {
    std::printf("%5g", value);
  }
  std::printf("\n");
}

int main() {
  const std::vector<float> week = {4, 0, 11, 2, 0, 0, 7};
  const Vector rain(week.begin(), week.end());
  Vector litres(rain.size());
  Vector running_total(rain.size());
  Vector sorted = rain;
  Vector wet(rain.size());

  thrust::transform(rain.begin(), rain.end(), litres.begin(), LitresOnRoof{50});
  const float total = thrust::reduce(rain.begin(), rain.end(), 0.0f);
  thrust::inclusive_scan(rain.begin(), rain.end(), running_total.begin());
  thrust::sort(sorted.begin(), sorted.end());
  const auto end_of_wet = thrust::copy_if(rain.begin(), rain.end(), wet.begin(), IsWet());
  wet.erase(end_of_wet, wet.end());

  print_device();
  show("rain", rain);
  show("transform", litres);
  std::printf("%-10s%5g\n", "reduce", total);
  show("scan", running_total);
  show("sort", sorted);
  show("copy_if", wet);
}
