// Reads and validates an instructor's assignment file.
#pragma once

#include <cstdint>
#include <ctime>
#include <map>

#include "assignment/late_policy.hpp"
#include "assignment/partial_credit.hpp"
#include "assignment/rubric.hpp"
#include "assignment/written_time.hpp"
#include "course/course.hpp"

namespace forkjoin {

constexpr int assignment_format = 1;

struct Assigned {
  Exercise exercise;  // Its manifest has the assignment's points and marks.
  fs::path hidden_tests;
  bool accepts_estimate = false;  // Of its speed, where there is no GPU.
  PartialCredit credit;
};

struct Override {
  std::string student;
  std::string exercise;  // Empty for the total.
  double score = 0;
  std::string reason;
  std::string work;   // The fingerprint of the files that it is for, if the instructor gave it.
  std::string place;  // "hw1.yaml:12"
};

// What the instructor says of one student, team or submission.
template <typename Value>
struct Ruling {
  std::string who;
  Value value;
  std::string place;
};

// By exercise: a path in the submission, or `no_file`.
using FileChoices = std::map<std::string, std::string>;

constexpr const char* no_file = "none";           // In `files`.
constexpr const char* no_student = "ignore";      // In `students`.
constexpr const char* other_students = "others";  // In `submitted`.

struct Assignment {
  std::string title = "Forkjoin";
  std::vector<Assigned> exercises;
  std::vector<Exercise> course;  // With those that are not assigned.
  fs::path private_course;
  fs::path roster;
  bool hints = true;
  std::optional<std::uint64_t> seed;
  LatePolicy late;
  bool says_who_deducts = false;
  TimeStyle time_style;
  std::string submitted_column;
  std::vector<Ruling<std::time_t>> extensions;
  std::vector<Ruling<Arrival>> submitted;
  std::vector<Ruling<std::string>> students;  // Whose work a submission is.
  std::vector<Ruling<Strings>> teams;
  std::vector<Ruling<FileChoices>> files;
  std::vector<Override> overrides;
  std::vector<RubricItem> rubric;
  bool leaderboard = false;
  Paths earlier;  // Earlier years' work, to compare answers with.

  double max_score() const;  // Without bonus points.
  Strings ids() const;
};

// Throws UsageError, which starts with the file and the line. Paths are relative to the file.
Assignment load_assignment(const fs::path& file, const std::vector<Exercise>& course);

// The exercises with their own points, and no deadline.
Assignment plain_assignment(const std::vector<Exercise>& exercises,
                            const std::vector<Exercise>& course = {});

}  // namespace forkjoin
