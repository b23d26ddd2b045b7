// How the simulated device behaves while a benchmark is sampled.
#pragma once

namespace forkjoin::harness {

inline bool has_sizes_of_a_gpu = false;

// No kernel runs, so large inputs need not be copied.
inline bool leaves_arrays_empty = false;

}  // namespace forkjoin::harness
