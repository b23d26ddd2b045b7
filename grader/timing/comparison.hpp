// Compares an answer's speed with the reference's, in alternating pairs of runs.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "support/files.hpp"
#include "timing/statistics.hpp"

namespace forkjoin {

enum class Side : std::uint8_t { answer, reference };

// One process, in seconds.
struct Sample {
  double fastest_call = 0;
  double all_calls = 0;   // By the process's own account.
  double lifetime = 0;    // Measured from outside.
  double busy_cores = 0;  // During the fastest call.
  // Where processes are slow to start, every call: each three of them then serve in one pair.
  std::vector<double> calls;
};

enum class Judgement : std::uint8_t { fast_enough, too_slow, too_noisy, time_unaccounted };

struct Comparison {
  Judgement judgement = Judgement::too_noisy;
  Estimate ratio;  // The reference's time over the answer's.
  double answer_seconds = 0;
  double reference_seconds = 0;
  int pairs = 0;
};

// For a caller that needs no precise ratio: whether this interval already tells it enough.
using IsEnough = std::function<bool(const Estimate& ratio)>;

// `measure` runs one side once; both sides of a pair should get the same input.
Comparison compare_speed(const std::function<Sample(Side side, int pair)>& measure,
                         double pass_mark, const IsEnough& is_enough = {});

// One timing at a time on a machine, whoever runs it. Held while the descriptor lives.
Descriptor lock_timing(const std::function<void()>& while_waiting);

// Whether a parallel program's threads mostly shared one core, from the cores that each of its runs
// kept busy.
bool shared_one_core(const std::vector<double>& busy_cores);

}  // namespace forkjoin
