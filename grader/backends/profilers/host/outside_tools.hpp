// What Valgrind, perf and llvm-mca add to a profile. Each may be missing, and then says so in a
// note.
#pragma once

#include "backends/profilers/host/observation.hpp"

namespace forkjoin::cpu {

struct ToolFindings {
  std::vector<Figure> figures;
  Strings notes;
};

struct Simulation : ToolFindings {
  // Of the part of a call that was simulated. The bytes are those that miss the L2 cache.
  double bytes = 0;
  double flops = 0;
  bool is_whole_call = false;
};

// Builds the answer again, without AVX-512, and runs a call under Callgrind for about a second.
Simulation simulate_call(const CheckContext& context, const Workload& workload);

// Nothing, not even a note, where perf cannot read the processor's counters.
ToolFindings read_counters(const CheckContext& context, const Workload& workload,
                           const fs::path& program);

ToolFindings predict_loop(const Machine& machine, const std::string& assembly);

}  // namespace forkjoin::cpu
