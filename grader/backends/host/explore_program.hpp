// Runs a whole program of the user's under the schedule explorer.
#pragma once

#include "backends/stand_alone/stand_alone.hpp"
#include "checks/exploration.hpp"

namespace forkjoin {

struct ExploredProgram : StandAloneResult {
  Exploration exploration;
  std::string replayed;  // The schedule, and its steps if it ended well.
  Interleaving interleaving;
};

// With a `schedule`, it runs only that. See exploration_settings() for `effort`.
ExploredProgram explore_program(const Machine& machine, const fs::path& file,
                                const StandAloneOptions& options, double effort,
                                const std::string& schedule = "");

}  // namespace forkjoin
