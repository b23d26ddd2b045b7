// Runs a graded program once, confined, and works out what went wrong with it, if anything did.
#pragma once

#include <cstdint>

#include "checks/sanitizer_report.hpp"
#include "checks/transcript.hpp"
#include "course/course.hpp"
#include "toolchain/model.hpp"

namespace forkjoin {

// What every check needs to know.
struct Setting {
  const Machine& machine;
  const Model& model;
  const Exercise& exercise;
  std::uint64_t seed = 0;
  double time_factor = 1;  // On the exercise's time limit.
};

struct Launch {
  Strings arguments;
  Strings environment;
  Strings starter;  // See Command.
  std::vector<int> cores;
  bool sanitized = false;
  int ranks = 0;            // Instead of the model's.
  std::string test_filter;  // What the arguments tell GoogleTest to run, and how often.
  int repeats = 1;
  fs::path folder;  // The one that it may write, if that is not to be a new one.
};

struct ProgramRun {
  Outcome outcome;
  std::vector<Strings> records;
  Transcript transcript;
  SanitizerReport report;
  std::optional<Finding> fault;  // Whatever cut the run short. Failed tests are in the transcript.
};

ProgramRun run_program(const Setting& setting, const Launch& launch);

// The settings of AddressSanitizer and UndefinedBehaviorSanitizer.
Strings sanitizer_environment(const Model& model);

// For an ending that is a broken limit.
std::optional<Finding> limit_finding(const Outcome& outcome, const Limits& limits);

// The start and the end of a long text, safe to print.
std::string excerpt(std::string_view text, std::size_t most_bytes);

}  // namespace forkjoin
