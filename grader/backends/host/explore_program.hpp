// Runs a whole program of the user's under the schedule explorer.
#pragma once

#include "backends/stand_alone/stand_alone.hpp"
#include "checks/exploration.hpp"
#include "toolchain/builder.hpp"

namespace forkjoin {

struct ExploredProgram : StandAloneResult {
  Exploration exploration;
  std::string replayed;  // The schedule, and its steps if it ended well.
  Interleaving interleaving;
};

struct ExploreOptions {
  double effort = 0;     // See exploration_settings().
  std::string schedule;  // If there is one, only that runs.
  Strings arguments;     // After those that the program was set up with.
};

// Builds the program once.
class ProgramExplorer {
 public:
  ProgramExplorer(const Machine& machine, const fs::path& file, const StandAloneOptions& options);

  ExploredProgram explore(const ExploreOptions& options) const;

 private:
  double seconds_;
  StandAloneProgram program_;
  std::optional<Builder> builder_;
  BuildArtifact linked_;
  StandAloneResult built_;  // With a finding if there is nothing to run.
};

}  // namespace forkjoin
