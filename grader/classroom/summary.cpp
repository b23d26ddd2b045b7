#include "classroom/summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backends/models.hpp"
#include "classroom/feedback.hpp"
#include "classroom/notices.hpp"
#include "classroom/statistics.hpp"
#include "grading/grade.hpp"
#include "report/layout.hpp"
#include "report/terminal.hpp"

namespace forkjoin {
namespace {

constexpr std::size_t most_lines_listed = 20;

std::string headline(const Gradebook& book) {
  const std::size_t items = book.assignment->rubric.size();
  return fmt::format("{}: {}, {}{}, seed {}", book.assignment->title,
                     count_of(book.students.size(), "student"),
                     count_of(book.assignment->exercises.size(), "exercise"),
                     items > 0 ? ", " + count_of(items, "item") : "", book.seed);
}

std::string verdicts_in_words(const Gradebook& book, std::size_t column) {
  Strings parts;
  for (const auto& [verdict, count] : verdict_counts(book, column)) {
    parts.push_back(fmt::format("{} {}", count, name_of(verdict)));
  }
  return join(parts, ", ");
}

std::string progress_in_words(const Gradebook& book, std::size_t column) {
  const MarkingProgress progress = marking_progress(book, column);
  return fmt::format(
      "{} marked{}", progress.marked,
      progress.awaited > 0 ? fmt::format(", {} to mark in marks.csv", progress.awaited) : "");
}

// Without the details, which differ from student to student.
std::string short_reason(std::string_view reason) {
  std::string gist(before(before(reason, ": "), "\n"));
  while (std::ranges::count(gist, '(') > std::ranges::count(gist, ')')) {
    gist += ')';
  }
  return gist;
}

// One line for each exercise and reason.
Strings regrades_in_words(const Gradebook& book) {
  std::map<std::string, std::vector<const StudentGrades*>> students;
  for (const auto& [grades, mark, reason] : book.regrades()) {
    const std::string exercise = mark->answer == nullptr ? "all" : mark->result.exercise;
    auto& group = students[exercise + ": " + short_reason(reason)];
    if (group.empty() || group.back() != grades) {
      group.push_back(grades);
    }
  }
  Strings lines;
  for (const auto& [cause, group] : students) {
    lines.push_back(fmt::format("{} ({})", cause, list_students(group, 4)));
  }
  return lines;
}

// For the exercises whose speed is unassessed for want of a GPU.
Strings estimates_on_offer(const Gradebook& book) {
  Strings ids;
  for (std::size_t column = 0; column < book.assignment->exercises.size(); ++column) {
    const Assigned& assigned = book.assignment->exercises[column];
    const auto lacks_speed = [&](const StudentGrades& grades) {
      const Mark& mark = grades.marks[column];
      return mark.unassessed() > 0 && !mark.result.speed && is_fit_for_timing(mark.result) &&
             !awaits_timing(mark.result);
    };
    if (!assigned.accepts_estimate &&
        model_info(assigned.exercise.manifest.model).can_be_estimated &&
        std::ranges::any_of(book.students, lacks_speed)) {
      ids.push_back(assigned.exercise.id);
    }
  }
  if (ids.empty()) {
    return {};
  }
  return {fmt::format(
      "{}: to mark speed by the simulator's estimate, write `- {{id: {}, speed: estimated}}` under "
      "`exercises` in an assignment file. docs/gpu-simulator.md gives its error.",
      join(ids, ", "), ids[0])};
}

// One entry for each reason.
Strings holds_in_words(const Gradebook& book) {
  Strings lines;
  for (const HeldStudents& group : held_students(book)) {
    lines.push_back(fmt::format("{}: {}.\nTo settle it: {}", list_students(group.students, 8),
                                group.reason, group.remedy));
  }
  return lines;
}

std::string format_list(const std::string& title, const Strings& lines, const Style& style) {
  std::string text = lines.empty() ? "" : "\n" + style.strong(title) + "\n";
  for (std::size_t i = 0; i < std::min(lines.size(), most_lines_listed); ++i) {
    text += "  " + wrap(lines[i], 4) + "\n";
  }
  if (lines.size() > most_lines_listed) {
    text += fmt::format("  and {} more; report.html has all\n", lines.size() - most_lines_listed);
  }
  return text;
}

}  // namespace

std::string format_class_summary(const Gradebook& book, const std::vector<Change>& changes,
                                 const Style& style) {
  std::string text = style.strong(headline(book)) + "\n\n";
  for (std::size_t column = 0; column < book.assignment->exercises.size(); ++column) {
    text += fmt::format("  {:<20} {}\n", book.assignment->exercises[column].exercise.id,
                        wrap(verdicts_in_words(book, column), 23));
  }
  for (std::size_t column = 0; column < book.assignment->rubric.size(); ++column) {
    text += fmt::format("  {:<20} {}\n", book.assignment->rubric[column].id,
                        progress_in_words(book, column));
  }
  Strings changed;
  for (const Change& change : changes) {
    changed.push_back(
        fmt::format("{}, {}: {} -> {}", change.student, change.what, change.before, change.after));
  }
  return text + format_list("Before and after", changed, style) +
         format_list("Held, with no mark until the assignment file resolves it",
                     holds_in_words(book), style) +
         format_list("Marks that would fall; they stand until you add --accept-lower all",
                     falling_marks(book), style) +
         format_list("To regrade; these students' totals are left blank", regrades_in_words(book),
                     style) +
         format_list("If you have no GPU", estimates_on_offer(book), style) +
         format_list("To look at", notices_for(book), style);
}

std::string format_class_markdown(const Gradebook& book) {
  std::vector<Strings> exercises = {{"Exercise", "Verdicts"}};
  std::vector<Strings> students = {{"Id", "Name", "Score", "Status"}};
  for (std::size_t column = 0; column < book.assignment->exercises.size(); ++column) {
    exercises.push_back(
        {book.assignment->exercises[column].exercise.id, verdicts_in_words(book, column)});
  }
  for (std::size_t column = 0; column < book.assignment->rubric.size(); ++column) {
    exercises.push_back({book.assignment->rubric[column].id, progress_in_words(book, column)});
  }
  for (const StudentGrades& grades : book.students) {
    students.push_back(
        {grades.student->id, grades.student->name,
         grades.is_held()
             ? ""
             : format_score(grades.score(), book.assignment->max_score(), grades.unassessed()),
         grades.status()});
  }
  std::string text =
      fmt::format("## {}\n\n{}\n", markdown_text(headline(book)), markdown_table(exercises));
  for (const Annotation& annotation : class_annotations(book)) {
    text += fmt::format("- **{}:** {}\n", annotation.title, markdown_text(annotation.message));
  }
  return text + "\n" + markdown_table(students);
}

std::vector<Annotation> class_annotations(const Gradebook& book) {
  std::vector<Annotation> annotations;
  for (const std::string& line : holds_in_words(book)) {
    annotations.push_back({"warning", "Held", replace_all(line, "\n", " ")});
  }
  for (const std::string& line : falling_marks(book)) {
    annotations.push_back({"warning", "Would fall", line});
  }
  for (const std::string& line : regrades_in_words(book)) {
    annotations.push_back({"warning", "To regrade", line});
  }
  for (const std::string& line : notices_for(book)) {
    annotations.push_back({"notice", "To look at", line});
  }
  return annotations;
}

std::vector<JunitSuite> class_suites(const Gradebook& book) {
  std::vector<JunitSuite> suites;
  for (const StudentGrades& grades : book.students) {
    suites.push_back({.name = grades.student->id});
    for (const Mark& mark : grades.marks) {
      const Result held{.exercise = mark.result.exercise,
                        .verdict = Verdict::inconclusive,
                        .max_score = mark.result.max_score,
                        .unassessed = mark.result.max_score,
                        .checks = {inconclusive(Check::build, "the student is held")}};
      suites.back().results.push_back(grades.is_held() ? held : without_private_paths(mark.result));
    }
  }
  return suites;
}

}  // namespace forkjoin
