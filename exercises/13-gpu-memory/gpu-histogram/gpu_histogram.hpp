#pragma once

#include <cstddef>
#include <cstdint>

inline constexpr int bins = 256;

// Sets counts[v] to the number of the n bytes that equal v, for every v below `bins`, on the GPU.
// n is from 0 to 2^30.
//
// Both are device pointers. `bytes` may start at any address, and `counts` starts with any values.
// The function need not wait for work that it puts on the default stream.
void histogram(const std::uint8_t* bytes, std::size_t n, unsigned* counts);
