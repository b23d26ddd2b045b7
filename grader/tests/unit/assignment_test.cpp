// The assignment file.
#include "assignment/assignment.hpp"

#include "backends/models.hpp"
#include "support/error.hpp"
#include "tests/support.hpp"

namespace forkjoin {
namespace {

Assignment assignment_from(const std::string& text) {
  static const std::vector<Exercise> course = load_exercises(fixture_course(), model_names());
  const TemporaryFolder folder;
  write_file(folder.path() / "hw1.yaml", text);
  return load_assignment(folder.path() / "hw1.yaml", course);
}

constexpr const char* full_assignment = R"(format: 1
title: Homework 1
exercises:
  - errand
  - id: product
    points: 30
    pass_mark: 0.5
seed: 7
hints: false
deadline: 2027-02-12 23:59 America/New_York
late_penalty: {flat: 20%, per_day: 10%, cap: 50%}
grace: 15 minutes
cutoff: 2027-02-19 23:59
extensions:
  ana: 2027-02-15 12:00 UTC
  bo: 2 days
submitted: {cy: 2 days late, others: on time}
students: {guest: ignore}
teams: {Red: [ana, bo]}
files: {cy: {product: main.cpp}}
overrides:
  - {student: bo, exercise: product, score: 25, reason: Shown in class.}
)";

TEST(AssignmentFile, SetsPointsMarksAndDates) {
  const Assignment assignment = assignment_from(full_assignment);
  EXPECT_EQ(assignment.ids(), (Strings{"errand", "product"}));
  EXPECT_DOUBLE_EQ(assignment.max_score(), 40);
  EXPECT_DOUBLE_EQ(assignment.exercises[1].exercise.manifest.points.at(Check::speed), 18);
  EXPECT_DOUBLE_EQ(assignment.exercises[1].exercise.manifest.speed.pass_mark, 0.5);
  EXPECT_EQ(assignment.late.deadline, 1802494799);  // 04:59:59 UTC on the 13th.
  EXPECT_EQ(assignment.late.cutoff, 1802494799 + (7 * seconds_per_day));
  EXPECT_EQ(assignment.late.penalty.value().per_day, 10);
  EXPECT_EQ(assignment.late.grace, 900);
  EXPECT_EQ(assignment.extensions.at(1).value, 1802494799 + (2 * seconds_per_day));
  EXPECT_EQ(assignment.overrides.at(0).score, 25);
}

TEST(AssignmentFile, AMistakeIsNamedWithItsLine) {
  for (const auto& [line, complaint] : std::vector<std::pair<std::string, std::string>>{
           {"dedline: 1", "deadline"},
           {"deadline: 2027-02-30 12:00 UTC", "not a date"},
           {"deadline: 2027-02-12 12:00", "offset from UTC"},
           {"late_penalty: 0.2", "per cent sign"},
           {"late_penalty: 10%/day up to 50%", "per_day"},
           {"late_penalty: 20% off", "not a percentage"},
           {"deadline: 2027-02-12 23:59 CST", "not a date"},
           {"deadline: 2027-02-12 23:59 UTC or later", "not a date"},
           {"deadline: 2027-02-12 23:59 Europe/Berlim", "unknown time zone"},
           {"deadline: 01/02/2027 23:59 UTC", "the day or the month first"},
           {"deadline: 2027-10-31 02:30 Europe/Berlin", "twice"},
           {"grace: 15", "length of time"},
           {"cutoff: 2027-02-12 23:59 UTC", "needs a 'deadline'"},
           {"seed: 7 or 8", "whole number"},
           {"overrides: [{student: a, score: 3/10, reason: b}]", "score"},
           {"files: {a: {erand: x.cpp}}", "errand"},
           {"roster: nowhere.csv", "there is no 'nowhere.csv'"},
           {"format: 2", "later Forkjoin"},
           {"  - prodcut", "product"},
           {"  - errand", "listed twice"},
           {"  - {id: product, pass_mark: 0.02}", "points_from"},
           {"overrides: [{student: a, score: 11, reason: b}]", "10"},
           {"overrides: [{student: a, score: 1}]", "reason"}}) {
    try {
      assignment_from("exercises:\n  - errand\n" + line + "\n");
      ADD_FAILURE() << "accepted: " << line;
    } catch (const UsageError& error) {
      EXPECT_PRED2(contains, error.what(), "hw1.yaml:3");
      EXPECT_PRED2(contains, error.what(), complaint);
    }
  }
}

TEST(AssignmentFile, AnyDamageIsAUsageErrorOrHarmless) {
  for_mutations_of(full_assignment, [](const std::string& text) {
    try {
      EXPECT_GT(assignment_from(text).max_score(), 0);
    } catch (const UsageError& error) {
      EXPECT_PRED2(contains, error.what(), "hw1.yaml");
    }
  });
}

}  // namespace
}  // namespace forkjoin
