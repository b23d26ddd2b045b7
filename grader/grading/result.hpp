// The outcome of grading one answer. Every report is a function of this.
#pragma once

#include <cstdint>
#include <memory>

#include "checks/finding.hpp"
#include "checks/measurements.hpp"

namespace forkjoin {

struct Profile;

// The files that were made of a check's picture.
struct SavedPictures {
  PictureSource source;
  int scale = 1;  // Each pixel is drawn as a square of this side.
  fs::path yours;
  fs::path expected;
  fs::path difference;
};

// Of some of the tests, which were run on their own for partial credit.
struct SubsetResult {
  std::string key;
  Verdict verdict = Verdict::passed;  // Apart from a race.
  bool has_race = false;
};

struct Result {
  std::string exercise;
  fs::path file;  // The main one.
  Verdict verdict = Verdict::grader_error;
  std::uint64_t seed = 0;
  double score = 0;
  double max_score = 0;
  double unassessed = 0;
  Check deciding_check = Check::tests;
  std::vector<CheckResult> checks;
  std::optional<Speed> speed;
  std::optional<Scaling> scaling;    // Over ranks.
  std::optional<Speedups> speedups;  // Over threads.
  std::shared_ptr<Profile> profile;  // Only for the command `profile`.
  std::optional<SavedPictures> pictures;

  fs::path task;
  bool has_hints = false;
  fs::path lesson;     // Empty if the exercise's chapter has none.
  std::string anchor;  // Of the lesson's most useful heading.
  std::string device;  // Where device code ran.
  Strings isolation;
  bool network_open = false;  // The graded program could reach other machines.
  std::string course_version;
  std::string compiler;
  std::string machine;
  std::vector<OutsideUse> outside_task;  // For the instructor. It changes no mark.
  std::vector<SubsetResult> subsets;
};

// The first with the worst verdict.
const Result& worst_of(const std::vector<Result>& results);

// Over several results: 1 if any is 1, else 3 if any is 3.
int exit_code(const std::vector<Result>& results);

}  // namespace forkjoin
