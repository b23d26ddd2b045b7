#include "classroom/notices.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "classroom/imports.hpp"
#include "report/terminal.hpp"

namespace forkjoin {
namespace {

// "ana, bo" or "12 students"; empty if the test holds for none of anybody's marks.
std::string students_with(const Gradebook& book, bool (*test)(const Mark&)) {
  Strings ids;
  for (const StudentGrades& grades : book.students) {
    if (std::ranges::any_of(grades.marks, test)) {
      ids.push_back(grades.student->id);
    }
  }
  return ids.size() > 8 ? count_of(ids.size(), "student") : join(ids, ", ");
}

void add_low_overrides(const StudentGrades& grades, Strings& list) {
  const auto add = [&](const Override& change, const std::string& what, double earned) {
    if (change.score < earned - 0.005) {
      list.push_back(fmt::format("The override at {} gives {} {} for {}, but the work earns {}.",
                                 change.place, grades.student->id, format_points(change.score),
                                 what, format_points(earned)));
    }
  };
  double total = 0;
  for (const Mark& mark : grades.marks) {
    total += mark.score();
    if (mark.overridden) {
      add(*mark.overridden, mark.result.exercise, mark.result.score - mark.penalty);
    }
  }
  if (grades.overridden) {
    add(*grades.overridden, "the total", total);
  }
}

void add_outside_uses(const StudentGrades& grades, Strings& list) {
  for (const Mark& mark : grades.marks) {
    Strings uses;
    for (const OutsideUse& use : (mark.regraded ? *mark.regraded : mark.result).outside_task) {
      const std::string file = use.file.empty() ? "" : " of " + use.file;
      uses.push_back(use.line > 0 ? fmt::format("{} (line {}{})", use.what, use.line, file)
                                  : use.what);
    }
    if (!uses.empty()) {
      list.push_back(fmt::format("{}: the answer of {} reaches outside the task: {}.",
                                 mark.result.exercise, grades.student->id, join(uses, ", ")));
    }
  }
}

}  // namespace

std::vector<HeldStudents> held_students(const Gradebook& book) {
  std::vector<HeldStudents> groups;
  for (const StudentGrades& grades : book.students) {
    for (const Hold& hold : grades.holds) {
      // A time is that of the whole submission, whichever exercises it has.
      const bool is_lateness = hold.kind == HoldKind::lateness;
      const auto group = std::ranges::find_if(groups, [&](const HeldStudents& other) {
        return other.reason == hold.reason && (is_lateness || other.remedy == hold.remedy);
      });
      if (group == groups.end()) {
        groups.push_back({{&grades}, hold.reason, hold.remedy});
      } else if (group->students.back() != &grades) {
        group->students.push_back(&grades);
        if (group->remedy != hold.remedy) {
          group->remedy =
              "submitted: {ID: WHEN}, where WHEN is a date and a time, 'on time' or '2 days late', "
              "and the id 'others' stands for all the rest; or a roster with the times, whose "
              "column 'submitted_column' names";
        }
      }
    }
  }
  return groups;
}

Strings falling_marks(const Gradebook& book) {
  Strings list;
  for (const StudentGrades& grades : book.students) {
    for (const Mark& mark : grades.marks) {
      if (mark.would_fall) {
        const Result& now = *mark.regraded;
        list.push_back(fmt::format(
            "{}, {}: {} {} would become {} {}.", grades.student->id, mark.result.exercise,
            name_of(mark.result.verdict), format_score(mark.result.score, mark.result.max_score, 0),
            name_of(now.verdict), format_score(now.score, now.max_score, now.unassessed)));
      }
    }
  }
  return list;
}

Strings warnings_on(const Gradebook& book) {
  Strings list = book.warnings + import_warnings(book);
  for (const StudentGrades& grades : book.students) {
    add_low_overrides(grades, list);
  }
  const auto add = [&](const char* sentence, bool (*test)(const Mark&)) {
    if (const std::string students = students_with(book, test); !students.empty()) {
      list.push_back(fmt::format(fmt::runtime(sentence), students));
    }
  };
  add("The results of {} are from an earlier grader. Grade a download that has their work.",
      [](const Mark& mark) { return mark.is_outdated; });
  add("An earlier grader's result stands for {}, since it could not all be measured again here.",
      [](const Mark& mark) { return mark.regraded && !mark.would_fall; });
  add("Unassessed points of {} are closed as 0.",
      [](const Mark& mark) { return !mark.closed.empty(); });
  return list;
}

Strings notices_for(const Gradebook& book) {
  Strings list = warnings_on(book);
  Strings absent;
  std::size_t remembered = 0;
  for (const StudentGrades& grades : book.students) {
    const Submission& student = *grades.student;
    remembered += student.is_remembered ? 1 : 0;
    add_outside_uses(grades, list);
    if (!student.refusal.empty()) {
      list.push_back(fmt::format("{} was refused: {}.", student.id, student.refusal));
    } else if (!student.handed_in && !grades.is_held()) {
      absent.push_back(student.id == student.name ? student.id
                                                  : student.name + " (" + student.id + ")");
    } else if (student.answers.empty() && !grades.is_held()) {
      list.push_back(fmt::format("{} handed in no file for any exercise.", student.id));
    }
  }
  if (remembered > 0) {
    list.push_back(fmt::format("Not in this download, and kept from earlier runs: {}.",
                               count_of(remembered, "student")));
  }
  if (!absent.empty()) {
    list.push_back("Nothing was handed in by " + join(absent, "; ") + ".");
  }
  for (const Copies& group : book.copies) {
    list.push_back(fmt::format(
        "{}: {} handed in {}, token for token.", group.exercise, join(group.students, ", "),
        group.published.empty() ? "the same code" : "our " + group.published));
  }
  return list;
}

}  // namespace forkjoin
