#include "classroom/statistics.hpp"

#include <algorithm>
#include <cctype>

#include "report/terminal.hpp"

namespace forkjoin {

std::vector<double> final_totals(const Gradebook& book) {
  std::vector<double> totals;
  for (const StudentGrades& grades : book.students) {
    if (grades.status() == "final") {
      totals.push_back(grades.score());
    }
  }
  std::ranges::sort(totals);
  return totals;
}

std::vector<std::pair<Verdict, int>> verdict_counts(const Gradebook& book, std::size_t column) {
  std::map<Verdict, int> counts;
  for (const StudentGrades& grades : book.students) {
    ++counts[grades.marks[column].result.verdict];
  }
  std::vector<std::pair<Verdict, int>> list(counts.rbegin(), counts.rend());
  std::ranges::stable_sort(list, std::greater(), &std::pair<Verdict, int>::second);
  return list;
}

MarkingProgress marking_progress(const Gradebook& book, std::size_t column) {
  MarkingProgress progress;
  for (const StudentGrades& grades : book.students) {
    const ItemMark& mark = grades.items.at(column);
    if (grades.student->id != grades.student->graded_as || !grades.is_identified()) {
      continue;
    }
    if (mark.unassessed() > 0 && !grades.overridden) {
      ++progress.awaited;
    } else if (mark.work().points) {
      ++progress.marked;
      progress.total += *mark.work().points;
    }
  }
  return progress;
}

std::vector<CommonFailure> common_failures(const Gradebook& book) {
  std::map<std::string, CommonFailure> by_kind;
  for (const StudentGrades& grades : book.students) {
    for (const Mark& mark : grades.marks) {
      const Result& result = mark.result;
      if (exit_code(result.verdict) != 1 || mark.answer == nullptr) {
        continue;
      }
      const std::string reason = result.verdict == Verdict::too_slow
                                     ? "right, but under the pass mark"
                                     : reason_for(result);
      std::string kind = reason;
      std::erase_if(kind, [](unsigned char letter) { return std::isdigit(letter) != 0; });
      by_kind
          .try_emplace(result.exercise + name_of(result.verdict) + kind,
                       CommonFailure{result.exercise, result.verdict, reason})
          .first->second.students.push_back(&grades);
    }
  }
  std::vector<CommonFailure> failures;
  for (auto& entry : by_kind) {
    failures.push_back(std::move(entry.second));
  }
  std::ranges::stable_sort(failures, std::greater(),
                           [](const CommonFailure& failure) { return failure.students.size(); });
  return failures;
}

std::vector<const StudentGrades*> by_speed(const Gradebook& book, std::size_t column) {
  std::vector<const StudentGrades*> timed;
  for (const StudentGrades& grades : book.students) {
    const Result& result = grades.marks[column].result;
    if (result.speed &&
        (result.verdict == Verdict::passed || result.verdict == Verdict::too_slow)) {
      timed.push_back(&grades);
    }
  }
  std::ranges::stable_sort(timed, std::greater(), [&](const StudentGrades* grades) {
    return grades->marks[column].result.speed->comparison.ratio.median;
  });
  return timed;
}

}  // namespace forkjoin
