// A class's grades, after late penalties, overrides and holds. Every report on a class is a
// function of it.
#pragma once

#include "classroom/copies.hpp"
#include "classroom/credit.hpp"
#include "classroom/decisions.hpp"
#include "classroom/item_mark.hpp"
#include "classroom/similar.hpp"
#include "classroom/store.hpp"

namespace forkjoin {

// One student's result for one exercise.
struct Mark {
  Result result;                            // As it was graded.
  const SubmittedAnswer* answer = nullptr;  // Null if there is no file.
  bool pending = false;                     // There is one, and it has not been graded yet.
  double penalty = 0;                       // Points taken off for lateness.
  std::optional<Override> overridden;
  std::string closed;  // When its unassessed points were set to 0, if they were.
  // The present grader's result, where an earlier grader's still gives the mark.
  std::optional<Result> regraded;
  bool would_fall = false;
  bool is_outdated = false;  // The present grader has not seen it.
  Credit credit;             // It is in the result's score already.

  double score() const { return overridden ? overridden->score : result.score - penalty; }
  double unassessed() const {
    return overridden || !closed.empty() || is_void() ? 0 : result.unassessed;
  }
  bool is_late() const { return answer != nullptr && answer->lateness.late; }
  bool is_void() const { return answer != nullptr && answer->lateness.percent >= 100; }
};

struct StudentGrades {
  const Submission* student = nullptr;
  std::vector<Mark> marks;  // In the assignment's order.
  std::optional<Override> overridden;
  std::vector<Hold> holds;      // Those that no override settles.
  std::vector<ItemMark> items;  // In the rubric's order.
  std::string pseudonym;

  const Mark& mark_of(const std::string& exercise) const;

  double sum() const;    // Of the exercises and the items. Deductions can make it negative.
  double score() const;  // Never below 0. Bonus points can take it above the maximum.
  double unassessed() const;

  bool is_held() const { return !holds.empty(); }
  bool is_identified() const;
  bool is_late() const;

  // If not, the student's total is left out wherever it could be taken for a grade.
  bool is_final() const { return !is_held() && unassessed() == 0; }

  // "final", "held", "to regrade", "to mark", "refused" or "no submission".
  std::string status() const;
};

// Points that are neither earned nor lost yet.
struct Regrade {
  const StudentGrades* grades = nullptr;
  const Mark* mark = nullptr;
  std::string reason;
};

struct Gradebook {
  const Assignment* assignment = nullptr;
  const Submissions* work = nullptr;
  std::uint64_t seed = 0;
  std::vector<StudentGrades> students;
  std::vector<Copies> copies;
  Strings warnings;
  ClassSimilarity similarity;  // Filled in only for the reports.

  std::vector<Regrade> regrades() const;

  // Whether a student is held, or a file is not graded yet or has a grader-error.
  bool needs_attention() const;
};

// Sets them to 0, unless the student is held.
void close_unassessed_points(const StudentGrades& grades, Decisions& decisions);

// It points into the arguments, and has no marks for the rubric yet.
Gradebook make_gradebook(const Assignment& assignment, const Submissions& work,
                         const std::vector<Job>& jobs, const Store& store,
                         const Decisions& decisions, std::uint64_t seed);

}  // namespace forkjoin
