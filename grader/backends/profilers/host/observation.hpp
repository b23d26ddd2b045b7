// Runs one program in each of the profiler's own modes, and gathers the evidence for a diagnosis.
#pragma once

#include "backends/profilers/host/workload.hpp"
#include "profile/cpu/diagnosis.hpp"

namespace forkjoin::cpu {

struct Observation {
  RecordingHeader header;
  Recording sampled;
  ProgramCode code;
  Evidence evidence;  // It points into `code`, so this can be moved but not copied.
};

Observation observe(const CheckContext& context, const Workload& workload, const fs::path& program);

// Narrows a workload of several tests to the one that spends most time in the answer.
void choose_test(const CheckContext& context, const fs::path& program, Workload& workload);

ProgramCode disassemble(const Machine& machine, const fs::path& program);

}  // namespace forkjoin::cpu
