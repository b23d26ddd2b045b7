// Present values under many scenarios, with and without moving the data to the device each time.
#include <thrust/tabulate.h>

#include "device.hpp"

constexpr int periods = 100;
constexpr int scenarios = 500'000;

using Vector = thrust::device_vector<float>;

struct PresentValue {
  const float* cashflows;
  const float* discounts;  // A row for each scenario.

  __host__ __device__ float operator()(std::size_t scenario) const {
    float sum = 0;
    for (int t = 0; t < periods; ++t) {
      sum += cashflows[t] * discounts[scenario * periods + t];
    }
    return sum;
  }
};

void on_device(const Vector& cashflows, const Vector& discounts, Vector& values) {
  const PresentValue value_of{thrust::raw_pointer_cast(cashflows.data()),
                              thrust::raw_pointer_cast(discounts.data())};
  thrust::tabulate(values.begin(), values.end(), value_of);
}

void on_host(const PresentValue& value_of, float* values) {
#pragma omp parallel for
  for (int scenario = 0; scenario < scenarios; ++scenario) {
    values[scenario] = value_of(scenario);
  }
}

int main() {
  const thrust::host_vector<float> host_cashflows(periods, 8.0f);
  const thrust::host_vector<float> host_discounts(std::size_t{scenarios} * periods, 0.5f);
  thrust::host_vector<float> expected(scenarios);
  thrust::host_vector<float> results(scenarios);
  const Vector cashflows = host_cashflows;
  Vector discounts = host_discounts;
  Vector values(scenarios);

  const auto all_cores = [&] {
    on_host({host_cashflows.data(), host_discounts.data()}, expected.data());
  };
  const auto with_transfers = [&] {
    discounts = host_discounts;
    on_device(cashflows, discounts, values);
    results = values;
  };
  const auto new_output = [&] {
    Vector fresh(scenarios);
    on_device(cashflows, discounts, fresh);
  };
  const auto resident = [&] { on_device(cashflows, discounts, values); };

  print_device();
  print_heading("200 MB of scenarios", {"milliseconds"});
  print_row("host, all cores", {1e3 * device_seconds(all_cores)});
  print_row("device, with both copies", {1e3 * device_seconds(with_transfers)});
  print_row("resident, new output", {1e3 * device_seconds(new_output)});
  print_row("resident, same output", {1e3 * device_seconds(resident)});
  return results == expected ? 0 : 1;
}
