#pragma once

// Sets sums[b] to the sum of in[256 b] to in[256 b + 255], on the GPU. The last sum ends with
// in[n - 1]. n is from 1 to 2^30, and no sum overflows.
//
// Both are device pointers, and may start at any int's address. `sums` has room for n / 256 sums,
// rounded up, and starts with any values. The function need not wait for work that it puts on the
// default stream.
void block_sums(const int* in, int* sums, int n);
