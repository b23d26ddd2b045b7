// Runs a whole CUDA program on the simulator, and proves that the simulator works here.
#pragma once

#include "backends/simulator/launch_log.hpp"
#include "backends/stand_alone/stand_alone.hpp"

namespace forkjoin {

struct Simulation : StandAloneResult {
  LaunchLog log;
};

Simulation simulate(const Machine& machine, const fs::path& file, const StandAloneOptions& options);

// Builds it once, and runs it once for each list of further arguments.
std::vector<Simulation> simulate_each(const Machine& machine, const fs::path& file,
                                      const StandAloneOptions& options,
                                      const std::vector<Strings>& more_arguments);

// Whether a file that the log names is the copy of `file` that was compiled.
bool is_main_file(const std::string& compiled, const fs::path& file);

// Why the simulator cannot be trusted with this compiler, if it cannot. A success is remembered.
std::optional<std::string> simulator_problem(const Machine& machine);

}  // namespace forkjoin
