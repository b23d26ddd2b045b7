#include "classroom/feedback.hpp"

#include <fmt/format.h>

#include "report/layout.hpp"
#include "report/terminal.hpp"

namespace forkjoin {
namespace {

std::string format_remarks(const Strings& remarks) {
  std::string text;
  for (const std::string& remark : remarks) {
    text += wrap(remark, 0) + "\n";
  }
  return text.empty() ? "" : "\n" + text;
}

}  // namespace

// Of a hidden test only the verdict may leave: a student's code can put the input into what it
// prints or throws. And the compiler may have quoted a reference in a grader-error.
Result without_private_paths(Result result) {
  for (CheckResult& check : result.checks) {
    if (check.verdict == Verdict::grader_error) {
      check = {check.check, check.status, check.verdict, "the grader failed; it will be run again"};
    } else if (check.hidden) {
      check = {check.check, check.status, check.verdict,
               fmt::format("a hidden test gave the verdict {}. Is there a case that the task "
                           "allows, and the public tests do not try?",
                           name_of(check.verdict))};
    }
  }
  return result;
}

Strings remarks_on(const Mark& mark) {
  Strings remarks = mark.answer == nullptr ? Strings() : mark.answer->notes;
  if (mark.is_void() && !mark.overridden) {
    remarks.emplace_back("Handed in too late to count.");
  } else if (mark.is_late()) {
    remarks.push_back(mark.penalty > 0 && !mark.overridden
                          ? fmt::format("Handed in late: {:g}% of the score, or {}, off.",
                                        mark.answer->lateness.percent, format_points(mark.penalty))
                          : "Handed in late.");
  }
  if (!mark.closed.empty() && !mark.overridden) {
    remarks.push_back(
        fmt::format("{} could not be assessed, and the instructor closed that as 0 on {}.",
                    format_points(mark.result.unassessed), mark.closed));
  }
  if (mark.overridden) {
    remarks.push_back(fmt::format("The instructor set the score to {}: {}",
                                  format_points(mark.score()), mark.overridden->reason));
  }
  return remarks;
}

std::string format_mark(const Mark& mark) {
  const Result& result = mark.result;
  std::string text =
      mark.answer == nullptr || mark.pending
          ? wrap(fmt::format("{}: {}.", result.exercise, reason_for(result)), 0) + "\n"
          : format_checks(without_private_paths(result), {}, false) +
                fmt::format("\n{}   {}\n", name_of(result.verdict),
                            format_score(result.score, result.max_score, result.unassessed));
  text = replace_all(text, "with --verbose", "with ./forkjoin check --verbose");
  return replace_all(text, "\n\n\n", "\n\n") + format_remarks(remarks_on(mark));
}

std::string format_feedback(const StudentGrades& grades, const Assignment& assignment) {
  std::string text = fmt::format("{}\n{}\n\n", assignment.title, grades.student->name);
  if (grades.is_held()) {  // It may not even be this student's work.
    return text + "There is no mark yet: the instructor has to look at this submission first.\n";
  }
  std::string details;
  for (const Mark& mark : grades.marks) {
    text += fmt::format("  {:<22} {:<14} {}\n", mark.result.exercise, name_of(mark.result.verdict),
                        format_score(mark.score(), mark.result.max_score, mark.unassessed()));
    details += "\n" + std::string(80, '-') + "\n" + format_mark(mark);
  }
  text += fmt::format("  {:<37} {}\n", "Total",
                      format_score(grades.score(), assignment.max_score(), grades.unassessed()));
  Strings remarks = grades.student->notes;
  if (!grades.student->team.empty() && grades.student->handed_in) {
    remarks.push_back(fmt::format("This is the work of the team {}.", grades.student->team));
  }
  if (grades.overridden) {
    remarks.push_back("The instructor set the total: " + grades.overridden->reason);
  }
  if (!grades.is_final()) {
    remarks.emplace_back("Unassessed points are neither earned nor lost: this total is not final.");
  }
  if (!grades.student->answers.empty()) {
    remarks.push_back(fmt::format("To test with the same inputs: ./forkjoin check ID --seed {}",
                                  grades.marks[0].result.seed));
  }
  return text + format_remarks(remarks) + details;
}

}  // namespace forkjoin
