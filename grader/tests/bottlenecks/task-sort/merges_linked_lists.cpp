// A merge sort that builds a new std::list for the result of every merge.

#include <algorithm>
#include <iterator>
#include <list>

#include "task_sort.hpp"

namespace {

std::list<int> sorted(std::span<const int> part) {
  if (part.size() <= 1) {
    return {part.begin(), part.end()};
  }
  const std::size_t half = part.size() / 2;
  std::list<int> left;
  std::list<int> right;
  if (part.size() > 5000) {
#pragma omp task shared(left)
    left = sorted(part.first(half));
#pragma omp task shared(right)
    right = sorted(part.subspan(half));
#pragma omp taskwait
  } else {
    left = sorted(part.first(half));
    right = sorted(part.subspan(half));
  }
  std::list<int> both;
  std::ranges::merge(left, right, std::back_inserter(both));
  return both;
}

}  // namespace

void task_sort(std::span<int> values) {
#pragma omp parallel
#pragma omp single
  std::ranges::copy(sorted(values), values.begin());
}
