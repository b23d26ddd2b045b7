// What an MPI answer costs, and how long it takes, on each number of ranks.
#pragma once

#include "checks/program_run.hpp"
#include "toolchain/builder.hpp"

namespace forkjoin {

// Of the one call in the suite Scale.
struct ScalePoint {
  int ranks = 0;
  double messages = 0;
  double bytes = 0;
  double rounds = 0;
  std::optional<double> seconds;
};

struct Scaling {
  std::vector<ScalePoint> answer;  // From 2 ranks to 16.
  std::vector<ScalePoint> reference;
  std::string untimed;  // Why some points, or all, have no time.
};

struct ScaleRun {
  CheckResult tests;
  std::vector<ScalePoint> points;  // Empty unless the tests passed.
};

ScaleRun count_on_each_team(const Setting& setting, const Product& checked);

// The most ranks that can each have a core.
int ranks_to_time(const Machine& machine);

// Adds a time to the points that have enough cores. `plain` has no sanitizer and no stand-ins.
CheckResult time_on_each_team(const Setting& setting, const Product& plain,
                              std::vector<ScalePoint>& points);

}  // namespace forkjoin
