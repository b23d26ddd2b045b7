#pragma once

#include <cstdint>

// score(0) + score(1) + ... + score(n - 1), with exactly one call for each candidate. n is from 0
// to a billion. The calls may come in any order. `score` is thread-safe, and no sum overflows.
//
// Some calls take far longer than others, and there is no telling which. Shares the work among as
// many threads as OpenMP offers, at least if n is 100,000 or more.
// A team may be of any size, and smaller than omp_get_max_threads() or `num_threads` says.
std::int64_t total_score(std::int64_t (*score)(std::int64_t candidate), std::int64_t n);
