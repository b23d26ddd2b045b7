// Reads what Callgrind, `perf stat` and llvm-mca print.
#pragma once

#include "profile/cpu/program_code.hpp"

namespace forkjoin::cpu {

using EventCounts = std::map<std::string, double>;

struct CallgrindCounts {
  EventCounts totals;                      // By Callgrind's names, such as "D1mr".
  std::map<CodePlace, double> executions;  // Of each instruction of the program itself.
};

// From a file that was written with --dump-instr=yes --dump-line=no --compress-pos=no
// --compress-strings=no. `program` is the end of the program's path.
CallgrindCounts read_callgrind(std::string_view text, std::string_view program);

// From `perf stat -x,`. An event that was not counted is left out, and a modifier such as :u too.
EventCounts read_perf_stat(std::string_view text);

struct LoopPrediction {
  double cycles = 0;         // Of an iteration.
  double fewest_cycles = 0;  // If no instruction waited for another.
};

std::optional<LoopPrediction> read_llvm_mca(std::string_view text);

// The rates of cache and branch misses, from either tool's counts.
std::vector<Figure> simulated_miss_figures(EventCounts counts);
std::vector<Figure> measured_miss_figures(EventCounts counts);

}  // namespace forkjoin::cpu
