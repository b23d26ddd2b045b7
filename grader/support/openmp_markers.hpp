// Numbers by which the harness knows the loops that backends/host/openmp_directives.cpp rewrote.
#pragma once

namespace forkjoin {

// The `num_threads` of a parallel region that stands for an `omp simd` loop, for `omp for simd`,
// and for that with `nowait`.
constexpr int simd_loop_marker = 2'000'000'011;
constexpr int for_simd_marker = simd_loop_marker + 1;
constexpr int for_simd_nowait_marker = simd_loop_marker + 2;

// The chunk size of a parallel loop whose schedule the answer left open.
constexpr int open_schedule_marker = 2'000'000'033;

// The chunk size of a loop with a static schedule is this plus its own, or plus 0 if it has none.
constexpr long static_schedule_marker = 1L << 40;

// The most iterations that a processor runs at once: AVX-512 has 64 lanes for bytes.
constexpr int most_simd_lanes = 64;

}  // namespace forkjoin
