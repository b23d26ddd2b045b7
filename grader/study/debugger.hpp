// Builds one test for gdb, with the commands that take it to the call that failed.
#pragma once

#include "study/progress.hpp"
#include "toolchain/machine.hpp"

namespace forkjoin {

struct DebugSession {
  Strings command;       // It can be run again and again, from the current folder.
  std::string briefing;  // What will happen, and the few commands of gdb that are needed.
};

// The files go to build/ beside the student's copy. If `run` names no test, the ordinary ones all
// run. CUDA runs on the simulator and Thrust on OpenMP. Throws UsageError if it cannot be built.
DebugSession prepare_debugging(const Machine& machine, const Exercise& exercise,
                               const fs::path& file, const fs::path& workspace, const LastRun& run);

// The test of that name, as test.cpp or the feedback spells it. Throws UsageError.
LastRun run_of_test(const Exercise& exercise, const std::string& name, std::uint64_t seed);

}  // namespace forkjoin
