#pragma once

#include <cstddef>

// Sets y[i] = a * x[i] + y[i] for every i below n, on the GPU. n is from 0 to 2^30.
//
// x and y are device pointers to arrays that do not overlap, and may start at any float's address.
// The function need not wait for work that it puts on the default stream.
void saxpy(float a, const float* x, float* y, std::size_t n);
