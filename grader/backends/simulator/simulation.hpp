// Runs a whole CUDA program on the simulator, and proves that the simulator works here.
#pragma once

#include "backends/simulator/launch_log.hpp"
#include "toolchain/machine.hpp"

namespace forkjoin {

struct SimulateOptions {
  Strings arguments;     // The program's own.
  Paths header_folders;  // Besides the file's own.
  double seconds = 60;
  bool uses_nvcc = true;
  bool confined = true;  // By the layers that work on this machine.
};

struct Simulation {
  fs::path file;
  Verdict verdict = Verdict::passed;
  std::vector<Finding> findings;  // The worst first.
  LaunchLog log;
  std::string output;  // The program's.
  std::string errors;
  std::string tool_output;
  Paths saved;          // What a confined program wrote, now in the current folder.
  std::string unsaved;  // Why some of that could not be saved.
};

// The program runs in the current folder or, if it is confined, in a stand-in for it.
Simulation simulate(const Machine& machine, const fs::path& file, const SimulateOptions& options);

// Builds it once, and runs it once for each list of further arguments.
std::vector<Simulation> simulate_each(const Machine& machine, const fs::path& file,
                                      const SimulateOptions& options,
                                      const std::vector<Strings>& more_arguments);

// Whether a file that the log names is the copy of `file` that was compiled.
bool is_main_file(const std::string& compiled, const fs::path& file);

// Why the simulator cannot be trusted with this compiler, if it cannot. A success is remembered.
std::optional<std::string> simulator_problem(const Machine& machine);

}  // namespace forkjoin
