#include "classroom/tables.hpp"

#include <algorithm>

#include "assignment/csv.hpp"
#include "report/terminal.hpp"

namespace forkjoin {
namespace {

std::string final_total(const Standing& standing) {
  return standing.is_final() ? format_points(standing.score()) : "";
}

}  // namespace

std::string grades_csv(const Gradebook& book) {
  Strings headings = {"id", "name"};
  for (const Assigned& assigned : book.assignment->exercises) {
    headings.push_back(assigned.exercise.id);
  }
  std::string table =
      csv_row(headings + Strings{"total", "max_score", "earned", "unassessed", "late", "status"});
  for (const Standing& standing : book.standings) {
    Strings row = {standing.student->id, standing.student->name};
    for (const Mark& mark : standing.marks) {
      row.push_back(standing.is_held() || mark.unassessed() > 0 ? "" : format_points(mark.score()));
    }
    table +=
        csv_row(row + Strings{final_total(standing), format_points(book.assignment->max_score()),
                              standing.is_held() ? "" : format_points(standing.score()),
                              format_points(standing.unassessed()),
                              std::ranges::any_of(standing.marks, &Mark::is_late) ? "yes" : "no",
                              standing.status()});
  }
  return table;
}

std::string regrade_csv(const Gradebook& book) {
  std::string table = csv_row({"id", "name", "exercise", "verdict", "unassessed", "reason"});
  for (const auto& [standing, mark, reason] : book.regrades()) {
    table += csv_row({standing->student->id, standing->student->name, mark->result.exercise,
                      name_of(mark->result.verdict), format_points(mark->unassessed()), reason});
  }
  return table;
}

}  // namespace forkjoin
