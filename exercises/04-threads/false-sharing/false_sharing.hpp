#pragma once

#include <array>
#include <cstdint>
#include <span>

using Histogram = std::array<std::int64_t, 5>;

// Every rating is 0, 1, 2, 3 or 4. Element r of the result is the number of ratings that equal r.
// There are at most a billion ratings, and there may be none.
// Shares the work among `threads` >= 1 threads that run at the same time. The caller may be one.
Histogram count_ratings(std::span<const std::uint8_t> ratings, int threads);
