#include "classroom/notices.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "classroom/imports.hpp"
#include "report/terminal.hpp"

namespace forkjoin {
namespace {

// A roster may write a name as "Archer, Ada".
std::string join_names(const Strings& names) {
  return join(names, contains(join(names, ""), ",") ? "; " : ", ");
}

// "Ana (1), Bo (2)" or "12 students"; empty if the test holds for none of anybody's marks.
std::string students_with(const Gradebook& book, bool (*test)(const Mark&)) {
  std::vector<const StudentGrades*> students;
  for (const StudentGrades& grades : book.students) {
    if (std::ranges::any_of(grades.marks, test)) {
      students.push_back(&grades);
    }
  }
  return list_students(students, 8);
}

void add_low_overrides(const StudentGrades& grades, Strings& list) {
  const auto add = [&](const Override& change, const std::string& what, double earned) {
    if (change.score < earned - 0.005) {
      list.push_back(fmt::format("The override at {} gives {} {} for {}, but the work earns {}.",
                                 change.place, name_and_id(*grades.student),
                                 format_points(change.score), what, format_points(earned)));
    }
  };
  for (const Mark& mark : grades.marks) {
    if (mark.overridden) {
      add(*mark.overridden, mark.result.exercise, mark.result.score - mark.penalty);
    }
  }
  if (grades.overridden) {
    add(*grades.overridden, "the total", grades.sum());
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
                                 mark.result.exercise, name_and_id(*grades.student),
                                 join(uses, ", ")));
    }
  }
}

// Partial credit that the instructor may not have meant to give.
void add_credit_warnings(const Gradebook& book, std::size_t column, Strings& list) {
  const Assigned& assigned = book.assignment->exercises[column];
  const Exercise& exercise = assigned.exercise;
  if (exercise.manifest.stub == Verdict::race && assigned.credit.race_penalty < 100) {
    list.push_back(fmt::format(
        "The stub of {} has a race, so any small change to it earns partial credit. To prevent "
        "that, give the exercise 'race_penalty: 100%'.",
        exercise.id));
  }
  std::vector<const StudentGrades*> students;
  for (const StudentGrades& grades : book.students) {
    const Credit& credit = grades.marks[column].credit;
    if (!credit.has_race &&
        credit.earned > std::max(0.005, points_for_correctness(exercise.manifest) - 0.005)) {
      students.push_back(&grades);
    }
  }
  if (!students.empty()) {
    list.push_back(
        fmt::format("{}: the groups give all the points for correctness to {}, because no group "
                    "has the test that failed.",
                    exercise.id, list_students(students, 8)));
  }
}

void add_item_warnings(const Gradebook& book, std::size_t column, Strings& list) {
  const auto add = [&](const char* sentence, bool (*test)(const ItemMark&)) {
    std::vector<const StudentGrades*> students;
    for (const StudentGrades& grades : book.students) {
      if (test(grades.items.at(column)) && !grades.overridden) {
        students.push_back(&grades);
      }
    }
    if (!students.empty()) {
      list.push_back(book.assignment->rubric[column].id + ": " +
                     fmt::format(fmt::runtime(sentence), list_students(students, 8)));
    }
  };
  add("the work of {} has changed since it was marked. Mark it again in marks.csv.",
      [](const ItemMark& mark) {
        return mark.replaced && mark.replaced->version != mark.work().version &&
               mark.unassessed() > 0;
      });
  add("the file of {} has another name, and may be something else. marks.csv says which it is.",
      [](const ItemMark& mark) {
        return mark.unassessed() > 0 && mark.work().written != nullptr &&
               !mark.work().written->is_named;
      });
  add("unmarked points of {} are closed as 0.",
      [](const ItemMark& mark) { return !mark.closed.empty(); });
}

std::string describe_copies(const Copies& group, const Submissions& work) {
  Strings names;
  for (const std::string& id : group.students) {
    names.push_back(name_and_id(find_student(work.students, id)));
  }
  return fmt::format("{}: {} handed in {}, token for token.", group.exercise, join_names(names),
                     group.published.empty() ? "the same code" : "our " + group.published);
}

}  // namespace

std::string list_students(const std::vector<const StudentGrades*>& students, std::size_t most) {
  Strings names;
  for (const StudentGrades* grades : students) {
    names.push_back(name_and_id(*grades->student));
  }
  return names.size() > most ? count_of(names.size(), "student") : join_names(names);
}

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
            "{}, {}: {} {} would become {} {}.", name_and_id(*grades.student), mark.result.exercise,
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
  for (std::size_t column = 0; column < book.assignment->exercises.size(); ++column) {
    add_credit_warnings(book, column, list);
  }
  for (std::size_t column = 0; column < book.assignment->rubric.size(); ++column) {
    add_item_warnings(book, column, list);
  }
  return list + book.similarity.warnings;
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
      list.push_back(fmt::format("{} was refused: {}.", name_and_id(student), student.refusal));
    } else if (!student.handed_in && !grades.is_held()) {
      absent.push_back(name_and_id(student));
    } else if (student.answers.empty() && !grades.is_held() &&
               !book.assignment->exercises.empty()) {
      list.push_back(fmt::format("{} handed in no file for any exercise.", name_and_id(student)));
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
    list.push_back(describe_copies(group, *book.work));
  }
  return list + similarity_notices(book.similarity);
}

}  // namespace forkjoin
