#include "classroom/tables.hpp"

#include "assignment/csv.hpp"
#include "report/terminal.hpp"

namespace forkjoin {
namespace {

std::string final_total(const StudentGrades& grades) {
  return grades.is_final() ? format_points(grades.score()) : "";
}

}  // namespace

std::string grades_csv(const Gradebook& book) {
  Strings headings = {"id", "name"};
  for (const Assigned& assigned : book.assignment->exercises) {
    headings.push_back(assigned.exercise.id);
  }
  for (const RubricItem& item : book.assignment->rubric) {
    headings.push_back(item.id);
  }
  std::string table =
      csv_row(headings + Strings{"total", "max_score", "earned", "unassessed", "late", "status"});
  for (const StudentGrades& grades : book.students) {
    Strings row = {grades.student->id, grades.student->name};
    for (const Mark& mark : grades.marks) {
      row.push_back(grades.is_held() || mark.unassessed() > 0 ? "" : format_points(mark.score()));
    }
    for (const ItemMark& mark : grades.items) {
      row.push_back(grades.is_held() || mark.unassessed() > 0 ? "" : format_points(mark.score));
    }
    table += csv_row(row + Strings{final_total(grades), format_points(book.assignment->max_score()),
                                   grades.is_held() ? "" : format_points(grades.score()),
                                   format_points(grades.unassessed()),
                                   grades.is_late() ? "yes" : "no", grades.status()});
  }
  return table;
}

std::string regrade_csv(const Gradebook& book) {
  std::string table = csv_row({"id", "name", "exercise", "verdict", "unassessed", "reason"});
  for (const auto& [grades, mark, reason] : book.regrades()) {
    table += csv_row({grades->student->id, grades->student->name, mark->result.exercise,
                      name_of(mark->result.verdict), format_points(mark->unassessed()), reason});
  }
  return table;
}

}  // namespace forkjoin
