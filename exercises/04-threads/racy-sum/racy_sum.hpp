#pragma once

#include <cstdint>
#include <span>

// The sum of the values; 0 if there are none. There may be up to a billion.
// Shares the work among `threads` >= 1 threads that run at the same time. The caller may be one.
std::int64_t parallel_sum(std::span<const std::int32_t> values, int threads);
