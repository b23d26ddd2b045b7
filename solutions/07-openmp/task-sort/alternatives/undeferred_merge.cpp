// The merge waits for its dependences: as an undeferred task if it is small, or else in `taskwait`.
#include <algorithm>

#include "task_sort.hpp"

namespace {

constexpr std::ptrdiff_t cutoff = 2000;

void merge_sort(int* first, int* last) {
  if (last - first <= cutoff) {
    std::sort(first, last);
    return;
  }
  int* middle = first + (last - first) / 2;
#pragma omp task depend(out : first[0])
  merge_sort(first, middle);
#pragma omp task depend(out : middle[0])
  merge_sort(middle, last);
  if (last - first <= 8 * cutoff) {
#pragma omp task depend(in : first[0], middle[0]) if (false)
    std::inplace_merge(first, middle, last);
  } else {
#pragma omp taskwait depend(in : first[0], middle[0])
    std::inplace_merge(first, middle, last);
  }
}

}  // namespace

void task_sort(std::span<int> values) {
#pragma omp parallel
#pragma omp single
  merge_sort(values.data(), values.data() + values.size());
}
