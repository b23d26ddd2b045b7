// Grades one answer to one exercise.
#pragma once

#include <functional>

#include "backends/models.hpp"
#include "checks/programs.hpp"
#include "course/course.hpp"
#include "grading/result.hpp"

namespace forkjoin {

struct GradeOptions {
  std::uint64_t seed = 0;
  int runs = 1;  // Each has the next seed. The answer is built once.
  bool timing = true;
  bool scale = false;  // If the answer is right, also run it on each number of ranks or threads.
  bool estimates = false;   // The speed on a GPU, where there is none.
  bool diagnoses = true;    // A too-slow verdict says what limits the answer.
  fs::path profile_folder;  // If set, a right answer is profiled, and its program is kept there.
  DeviceChoice device = DeviceChoice::automatic;
  bool strict = false;    // Warnings are errors: for the course's references only.
  fs::path hidden_tests;  // An assignment's. A check that they fail is marked as hidden.
  std::function<void(const std::string& activity)> on_progress = [](const std::string&) {};
  std::function<void(const CheckResult& ended)> on_check = [](const CheckResult&) {};
  // While what was built for the answer still exists.
  std::function<void(const Result& first, Programs& built)> after_checks = [](auto&&...) {};
};

// The exercise's model on this machine, whose tools are installed if they are missing.
Model prepared_model(const Machine& machine, const Exercise& exercise, DeviceChoice device);

// A result for each run. A fault of the grader or the machine is one too: a grader-error. `file` is
// the answer's main file, and any others are beside it.
std::vector<Result> grade(const Machine& machine, const Exercise& exercise, const fs::path& file,
                          const GradeOptions& options);

// The reference, against `options.hidden_tests` alone. Nothing in the result is hidden.
Result grade_reference_with_hidden_tests(const Machine& machine, const Exercise& exercise,
                                         const GradeOptions& options);

// Whether only `timing = false` kept a right answer from being timed.
bool awaits_timing(const Result& result);

// Whether the answer is right, as far as the checks before that of speed could tell.
bool is_fit_for_timing(const Result& result);

// Makes the check of speed anew, without the other checks again. The files must be as they were.
void add_timing(const Machine& machine, const Exercise& exercise, const fs::path& file,
                DeviceChoice device, bool estimates, Result& result);

std::uint64_t fresh_seed();

}  // namespace forkjoin
