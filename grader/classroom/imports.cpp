#include "classroom/imports.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "assignment/csv.hpp"
#include "assignment/unicode.hpp"
#include "classroom/feedback.hpp"
#include "report/terminal.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

// Empty if it is not known. Folders and a plain roster are taken to have the platform's ids.
std::string id_on(Platform platform, const Submission& student, const Submissions& work) {
  if (work.roster.platform == platform && student.enrolled) {
    return student.enrolled->id;
  }
  if (work.platform == platform) {
    return student.platform_id;
  }
  return work.platform == Platform::none && work.roster.platform == Platform::none ? student.id
                                                                                   : "";
}

bool has_work_or_override(const StudentGrades& grades) {
  const auto is_marked = [](const ItemMark& item) { return item.work().points.has_value(); };
  return grades.overridden || std::ranges::any_of(grades.items, is_marked) ||
         std::ranges::any_of(grades.marks, [](const Mark& mark) {
           return mark.answer != nullptr || mark.overridden;
         });
}

std::string platform_grade(const StudentGrades& grades) {
  return grades.student->enrolled ? grades.student->enrolled->grade : "";
}

bool lacks_column(const Roster& roster) {
  return roster.platform == Platform::canvas && roster.canvas_heading.empty();
}

// Without a column of this title, the instructor may import into any of the export's.
bool is_excused(const StudentGrades& grades, const Roster& roster) {
  static const Pattern excused("(?-i)EX|(?i)excused");
  if (lacks_column(roster) && grades.student->enrolled) {
    return std::ranges::any_of(grades.student->enrolled->cells,
                               [](const std::string& cell) { return excused.matches(cell); });
  }
  return excused.matches(platform_grade(grades)) || lower_case(platform_grade(grades)) == "ex";
}

// Only Moodle's worksheet shows that an absent student has no grade to lose: Canvas's export may be
// older than an excuse, and Moodle refuses a row that is older than its grade.
bool is_to_import(const StudentGrades& grades, const Submissions& work, Platform platform) {
  const bool may_give_zero =
      platform_grade(grades).empty() &&
      (grades.student->handed_in || (platform == Platform::moodle && work.roster.worksheet));
  return grades.is_final() && !is_excused(grades, work.roster) &&
         (has_work_or_override(grades) || may_give_zero);
}

std::vector<const StudentGrades*> rows_for(Platform platform, const Gradebook& book) {
  std::vector<const StudentGrades*> rows;
  for (const StudentGrades& grades : book.students) {
    if (is_to_import(grades, *book.work, platform) &&
        !id_on(platform, *grades.student, *book.work).empty()) {
      rows.push_back(&grades);
    }
  }
  return rows;
}

bool is_fillable(const Roster& roster) {
  return roster.worksheet && roster.worksheet->grade && roster.worksheet->graded;
}

// The worksheet's, or else the assignment's.
double moodle_maximum(const Gradebook& book) {
  const Roster& roster = book.work->roster;
  const std::string cell =
      is_fillable(roster) ? cell_at(roster.students[0].cells, roster.worksheet->maximum) : "";
  const double maximum = leading_number<double>(replace_all(cell, ",", ".")).value_or(0);
  return maximum > 0 ? maximum : book.assignment->max_score();
}

double canvas_maximum(const Gradebook& book) {
  const double maximum = book.work->roster.canvas_maximum;
  return maximum > 0 ? maximum : book.assignment->max_score();
}

// What a teacher wrote stays. Moodle exports our own earlier feedback with or without its tags.
std::string with_comments(const std::string& present, const StudentGrades& grades,
                          const Assignment& assignment) {
  std::size_t ours = present.find("<pre>" + escape_markup(assignment.title));
  for (const std::string& title : {assignment.title, escape_markup(assignment.title)}) {
    const std::size_t start = present.find(title);
    if (start != std::string::npos && contains(present.substr(start), " Total ")) {
      ours = std::min(ours, start);
    }
  }
  return present.substr(0, ours) + "<pre>" + escape_markup(format_feedback(grades, assignment)) +
         "</pre>";
}

// `lacking_file` is the file to import, if it has no row for the student.
void warn_of_row(const StudentGrades& grades, const Submissions& work, const std::string& title,
                 const std::string& lacking_file, Strings& warnings) {
  const Submission& student = *grades.student;
  if (grades.is_final() && !lacking_file.empty() && !platform_grade(grades).empty()) {
    warnings.push_back(fmt::format("{} is not in {}, and keeps the grade '{}'.",
                                   name_and_id(student), lacking_file, platform_grade(grades)));
  }
  if (lacks_column(work.roster) && is_excused(grades, work.roster)) {
    warnings.push_back(fmt::format(
        "{} is not in canvas.csv: they are excused from an assignment, and the export has no "
        "column '{}'. Make 'title' the name in Canvas.",
        name_and_id(student), title));
  }
  if (std::ranges::any_of(grades.marks, [&](const Mark& mark) {
        return mark.answer != nullptr && !mark.is_late() &&
               student.answers.at(mark.result.exercise)[0].lateness.is_left_to_canvas;
      })) {
    warnings.push_back(fmt::format(
        "The on-time work of {} is better than their late work, and counts. Remove the late "
        "status in Canvas, or it will deduct from that.",
        name_and_id(student)));
  }
}

}  // namespace

std::string canvas_csv(const Gradebook& book) {
  const std::string& heading = book.work->roster.canvas_heading;
  std::string table =
      csv_row({"Student", "ID", "Section", heading.empty() ? book.assignment->title : heading}) +
      csv_row({"    Points Possible", "", "", format_points(canvas_maximum(book))});
  for (const StudentGrades* grades : rows_for(Platform::canvas, book)) {
    const Submission& student = *grades->student;
    table += csv_row(
        {student.name, id_on(Platform::canvas, student, *book.work),
         student.enrolled ? student.enrolled->section : "",
         format_points(grades->score() * canvas_maximum(book) / book.assignment->max_score())});
  }
  return table;
}

std::string moodle_csv(const Gradebook& book) {
  const Roster& roster = book.work->roster;
  const Worksheet sheet =
      is_fillable(roster)
          ? *roster.worksheet
          : Worksheet{.headings = {"Identifier", "Full name", "Grade", "Maximum Grade",
                                   "Last modified (grade)", "Feedback comments"},
                      .grade = 2,
                      .graded = 4,
                      .feedback = 5};
  const double maximum = moodle_maximum(book);
  std::string table = csv_row(sheet.headings);
  for (const StudentGrades* grades : rows_for(Platform::moodle, book)) {
    const Submission& student = *grades->student;
    Strings row = {"Participant " + id_on(Platform::moodle, student, *book.work), student.name, "",
                   format_points(maximum)};
    if (is_fillable(roster)) {
      if (!student.enrolled) {
        continue;
      }
      row = student.enrolled->cells;
    }
    row.resize(sheet.headings.size());
    // Moodle rejects a grade above the maximum.
    row[*sheet.grade] =
        format_points(std::min(maximum, grades->score() * maximum / book.assignment->max_score()));
    // Moodle skips a row whose time is before its own last change, and it reads only English dates.
    row[*sheet.graded] = format_time(book.work->exported);
    if (sheet.feedback) {
      row[*sheet.feedback] = with_comments(row[*sheet.feedback], *grades, *book.assignment);
    }
    table += csv_row(row);
  }
  return table;
}

Strings import_warnings(const Gradebook& book) {
  const Submissions& work = *book.work;
  const Platform platform =
      work.roster.platform == Platform::none ? work.platform : work.roster.platform;
  if (platform != Platform::canvas && platform != Platform::moodle) {
    return {};
  }
  const std::string file = platform_names().at(static_cast<std::size_t>(platform)) + ".csv";
  Strings warnings;
  Strings unknown;
  for (const StudentGrades& grades : book.students) {
    const Submission& student = *grades.student;
    const bool is_left_out = !is_to_import(grades, work, platform);
    warn_of_row(grades, work, book.assignment->title, is_left_out ? file : "", warnings);
    if (!is_left_out && (id_on(platform, student, work).empty() ||
                         (is_fillable(work.roster) && !student.enrolled))) {
      unknown.push_back(name_and_id(student));
    }
  }
  if (!unknown.empty()) {
    warnings.push_back(fmt::format(
        "{} lacks {}, since nothing gives the platform's id for them. Use its export as the "
        "roster, "
        "with anonymous grading off.",
        file, unknown.size() > 8 ? count_of(unknown.size(), "student") : join(unknown, "; ")));
  }
  const auto capped = std::ranges::count_if(book.students, [&](const StudentGrades& grades) {
    return grades.is_final() && grades.score() > book.assignment->max_score() + 0.005;
  });
  if (platform == Platform::moodle && capped > 0) {
    warnings.push_back(
        fmt::format("Moodle takes no grade above the maximum, so moodle.csv has the maximum for {} "
                    "with bonus points beyond it.",
                    count_of(capped, "student")));
  }
  const double maximum = platform == Platform::canvas ? canvas_maximum(book) : moodle_maximum(book);
  if (std::abs(maximum - book.assignment->max_score()) > 0.005) {
    warnings.push_back(
        fmt::format("The grades in {} are scaled from {} to the roster's maximum of {}.", file,
                    format_points(book.assignment->max_score()), format_points(maximum)));
  }
  return warnings;
}

}  // namespace forkjoin
