// What a class's results have in common.
#pragma once

#include "classroom/gradebook.hpp"

namespace forkjoin {

// Of the students with a final total who handed something in, from the lowest.
std::vector<double> final_totals(const Gradebook& book);

// `column` is the exercise's place in the assignment. The commonest verdict comes first.
std::vector<std::pair<Verdict, int>> verdict_counts(const Gradebook& book, std::size_t column);

// Of one item. A team counts once.
struct MarkingProgress {
  int marked = 0;
  int awaited = 0;
  double total = 0;  // Of the points that were entered.
};

// `column` is the item's place in the rubric.
MarkingProgress marking_progress(const Gradebook& book, std::size_t column);

struct CommonFailure {
  std::string exercise;
  Verdict verdict = Verdict::wrong_answer;
  std::string reason;
  std::vector<const StudentGrades*> students;
};

// The commonest first. Reasons that differ only in their numbers are one.
std::vector<CommonFailure> common_failures(const Gradebook& book);

// The right answers that were timed, from the fastest.
std::vector<const StudentGrades*> by_speed(const Gradebook& book, std::size_t column);

}  // namespace forkjoin
