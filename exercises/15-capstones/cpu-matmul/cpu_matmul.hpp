#pragma once

// Sets c = a times b, adding in any order. All are stored by rows: a is rows x depth, b is
// depth x cols, and c is rows x cols. Each size is from 1 to 16,384.
//
// The arrays do not overlap, and may start at any float's address. c starts with any contents. The
// work is shared among OpenMP's threads.
// A team may be of any size, and smaller than omp_get_max_threads() or `num_threads` says.
void cpu_matmul(const float* a, const float* b, float* c, int rows, int cols, int depth);
