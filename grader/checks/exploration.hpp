// Settings for a program that is linked with the schedule explorer, and what it reports.
#pragma once

#include "checks/program_run.hpp"

namespace forkjoin {

// `effort` is about the seconds that it searches for, counted in work, so that every machine tries
// the same schedules. With none, it runs the default schedule once. It stops in any case after
// `seconds`.
Strings exploration_settings(double effort, double seconds);

std::string replay_setting(const std::string& schedule);

// One way in which a whole program ended.
struct ProgramOutcome {
  std::string schedule;  // The first that gave it.
  std::int64_t schedules = 0;
  int exit_code = 0;
  std::string output;
};

struct Exploration {
  std::int64_t schedules = 0;
  // Every schedule with up to so many preemptions or other deviations is among them.
  int bound = -1;
  bool is_complete = false;
  std::vector<ProgramOutcome> outcomes;
  bool has_more_outcomes = false;
};

// Of all tests together. `output` is what the program printed, which is its first outcome's.
Exploration read_exploration(const std::vector<Strings>& records, const std::string& output);

// Such as "1,200 tried, among them all with up to 2 preemptions".
std::string describe_exploration(const Exploration& exploration);

// Finds the student's lines for the steps that `run` reports, and completes its fault with them.
void read_interleaving(const CheckContext& context, const fs::path& program, ProgramRun& run);

}  // namespace forkjoin
