// One computation, the squared distance between two long vectors, in four parallel styles.
#include <algorithm>
#include <cstdio>
#include <execution>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include "measure.hpp"

namespace {

using Values = std::span<const double>;
using std::execution::par;

constexpr auto square = [](double value) { return value * value; };
constexpr auto squared_difference = [](double a, double b) { return square(a - b); };

double serial(Values x, Values y) {
  double sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    sum += squared_difference(x[i], y[i]);
  }
  return sum;
}

double loop_style(Values x, Values y) {
  double sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (std::size_t i = 0; i < x.size(); ++i) {
    sum += squared_difference(x[i], y[i]);
  }
  return sum;
}

double array_style(Values x, Values y, std::span<double> scratch) {
  std::transform(par, x.begin(), x.end(), y.begin(), scratch.begin(), std::minus<>());
  std::transform(par, scratch.begin(), scratch.end(), scratch.begin(), square);
  return std::reduce(par, scratch.begin(), scratch.end(), 0.0);
}

double map_reduce_style(Values x, Values y) {
  return std::transform_reduce(par, x.begin(), x.end(), y.begin(), 0.0, std::plus<>(),
                               squared_difference);
}

double split_in_two(Values x, Values y) {
  if (x.size() <= 20'000) {
    return serial(x, y);
  }
  const std::size_t half = x.size() / 2;
  double left = 0;
#pragma omp task shared(left)
  left = split_in_two(x.first(half), y.first(half));
  const double right = split_in_two(x.subspan(half), y.subspan(half));
#pragma omp taskwait
  return left + right;
}

double task_style(Values x, Values y) {
  double sum = 0;
#pragma omp parallel
#pragma omp single
  sum = split_in_two(x, y);
  return sum;
}

void report(const char* style, const std::function<double()>& compute) {
  double result = 0;
  const double seconds = best_seconds([&] { result = compute(); });
  std::printf("%-11s %10.2f %11.0f\n", style, seconds * 1e3, result);
}

}  // namespace

int main() {
  constexpr std::size_t n = 8'000'000;
  const std::vector<double> x(n, 5);
  const std::vector<double> y(n, 2);
  std::vector<double> scratch(n);

  print_machine();
  std::printf("%-11s %10s %11s\n", "style", "time (ms)", "result");
  report("serial", [&] { return serial(x, y); });
  report("loop", [&] { return loop_style(x, y); });
  report("array", [&] { return array_style(x, y, scratch); });
  report("map-reduce", [&] { return map_reduce_style(x, y); });
  report("tasks", [&] { return task_style(x, y); });
}
