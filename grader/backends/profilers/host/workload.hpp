// What is profiled, and how to run a program on it: the benchmark of a timed exercise, or a test.
#pragma once

#include "checks/program_run.hpp"
#include "profile/cpu/recording.hpp"
#include "toolchain/builder.hpp"

namespace forkjoin::cpu {

struct Workload {
  bool is_benchmark = true;
  std::string test;                         // A filter for GoogleTest.
  std::optional<ProgramCase> program_case;  // If the answer is a whole program.
  std::vector<int> cores;
};

// With every ordinary test, if the exercise has no benchmark and its answers are functions.
Workload workload_of(const CheckContext& context);

std::string describe_workload(const Workload& workload);

// The optimised answer, with the profiler. Throws if it does not build.
fs::path link_with_profiler(const CheckContext& context, const Builder& builder,
                            const Workload& workload);

struct RecordedRun {
  Recording recording;
  Strings tests;  // The name of each call, if those are tests.
};

struct RunOptions {
  ProfilerSettings settings;
  int threads = 0;  // 0: one for each of the workload's cores.
  double time_limit = 60;
  Strings emulator;  // A confined tool that runs the program.
  Strings starter;   // See Command.
  fs::path folder;   // For the files of those; else a new one.
};

// Throws if the run fails.
RecordedRun record_run(const CheckContext& context, const Workload& workload,
                       const fs::path& program, const RunOptions& options);

// Copies the program to `folder`, with any input, and returns the command that runs it there.
Strings keep_program(const CheckContext& context, const Workload& workload, const fs::path& program,
                     const fs::path& folder);

// Of a file that a graded program may have replaced with a link or a pipe; else empty.
std::string read_program_output(const fs::path& file);

}  // namespace forkjoin::cpu
