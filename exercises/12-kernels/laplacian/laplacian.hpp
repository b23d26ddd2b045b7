#pragma once

#include <cstddef>

// Sets y[i] = (x[i - 1] - 2 x[i] + x[i + 1]) / h^2 for every i below n, on the GPU. A neighbour
// that lies outside the array counts as 0. n is from 0 to 2^30, and h is positive. The arithmetic
// may be arranged in any way, even if it then rounds differently.
//
// x and y are device pointers to arrays that do not overlap, and may start at any double's address.
// The function need not wait for work that it puts on the default stream.
void laplacian(const double* x, double* y, std::size_t n, double h);
