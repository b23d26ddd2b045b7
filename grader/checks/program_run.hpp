// Runs a graded program once, confined, and works out what went wrong with it, if anything did.
#pragma once

#include <cstdint>

#include "checks/context.hpp"
#include "checks/program_case.hpp"
#include "checks/sanitizer_report.hpp"
#include "checks/transcript.hpp"

namespace forkjoin {

struct Launch {
  Strings arguments;
  Strings environment;
  Strings starter;  // See Command.
  Paths readable;   // Besides the usual ones: what the starter loads into the program.
  std::vector<int> cores;
  bool sanitized = false;
  bool has_large_input = false;  // That of a benchmark for a GPU.
  int ranks = 0;                 // For MPI, instead of its usual number.
  std::string test_filter;       // What the arguments tell GoogleTest to run, and how often.
  int repeats = 1;
  fs::path folder;  // The one that it may write, if that is not to be a new one.
  const ProgramCase* program_case = nullptr;  // If the answer is a whole program.
  fs::path explorer;  // The program, if it is linked with the schedule explorer.
};

struct ProgramRun {
  Outcome outcome;
  std::vector<Strings> records;
  std::vector<std::vector<Strings>> records_of_each_process;
  Transcript transcript;
  SanitizerReport report;
  Interleaving interleaving;     // If the explorer has traced one.
  std::optional<Finding> fault;  // Whatever cut the run short. Failed tests are in the transcript.
};

ProgramRun run_program(const CheckContext& context, const Launch& launch);

// The settings of AddressSanitizer and UndefinedBehaviorSanitizer.
Strings sanitizer_environment(const Model& model, const std::string& more_options = "");

// Those of ThreadSanitizer, with or without its search for lock-order inversions.
Strings race_environment(const Model& model, bool lock_order);

// For an ending that is a broken limit.
std::optional<Finding> limit_finding(const Outcome& outcome, const Limits& limits);

// The start and the end of a long text, safe to print.
std::string excerpt(std::string_view text, std::size_t most_bytes);

}  // namespace forkjoin
