#include "classroom/feedback.hpp"

#include <fmt/format.h>

#include <algorithm>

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

// It names no test, since a group may have hidden ones.
Strings remarks_on_credit(const Mark& mark) {
  const Credit& credit = mark.credit;
  if (!credit.denied.empty()) {
    return {fmt::format("There is no partial credit, because {}.", credit.denied)};
  }
  Strings remarks;
  for (const GroupCredit& one : credit.groups) {
    const double points = one.group->points;
    const bool is_earned = one.verdict == Verdict::passed;
    remarks.push_back(
        fmt::format("Group of tests '{}': {} ({}).", one.group->name,
                    format_score(is_earned ? points : 0, points, one.is_assessed() ? 0 : points),
                    name_of(one.verdict)));
  }
  if (credit.without_race == Verdict::passed) {
    remarks.push_back(
        fmt::format("The tests pass in a run where the race changes no result. That is worth {}.",
                    format_points(credit.before_penalty)));
  } else if (credit.without_race != Verdict::race) {
    remarks.push_back(
        fmt::format("Apart from the race, the verdict is {}.", name_of(credit.without_race)));
  }
  if (credit.has_race && credit.before_penalty > 0) {
    remarks.push_back(fmt::format("The race costs {} of those {} points.",
                                  format_points(credit.before_penalty - credit.earned),
                                  format_points(credit.before_penalty)));
  }
  return remarks;
}

std::string late_remark(const Lateness& lateness, double penalty) {
  return penalty > 0 ? fmt::format("Handed in late: {:g}% of the score, or {}, off.",
                                   lateness.percent, format_points(penalty))
                     : "Handed in late.";
}

std::string closing_remark(double points, const std::string& date) {
  return fmt::format("{} could not be assessed, and the instructor closed that as 0 on {}.",
                     format_points(points), date);
}

// A bonus or a deduction that does not apply is not mentioned.
bool is_told(const ItemMark& mark) {
  return mark.item->kind == ItemKind::points || mark.score != 0 || mark.open > 0 ||
         mark.work().written != nullptr || !mark.work().comment.empty();
}

std::string format_item(const ItemMark& mark) {
  const RubricItem& item = *mark.item;
  std::string text = wrap(full_title(item) + "   " + format_item_score(mark), 0) + "\n";
  const std::string& comment = mark.work().comment;
  for (const std::string& part :
       {item.question, item.description, comment.empty() ? "" : "Comment: " + comment}) {
    text += part.empty() ? "" : "\n" + wrap(part, 0) + "\n";
  }
  return text + format_remarks(remarks_on(mark));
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
  Strings remarks =
      mark.answer == nullptr ? Strings() : remarks_on_credit(mark) + mark.answer->notes;
  if (mark.is_void() && !mark.overridden) {
    remarks.emplace_back("Handed in too late to count.");
  } else if (mark.is_late()) {
    remarks.push_back(late_remark(mark.answer->lateness, mark.overridden ? 0 : mark.penalty));
  }
  if (!mark.closed.empty() && !mark.overridden) {
    remarks.push_back(closing_remark(mark.result.unassessed, mark.closed));
  }
  if (mark.overridden) {
    remarks.push_back(fmt::format("The instructor set the score to {}: {}",
                                  format_points(mark.score()), mark.overridden->reason));
  }
  return remarks;
}

Strings remarks_on(const ItemMark& mark) {
  const MarkedWork& work = mark.work();
  Strings remarks;
  if (work.written != nullptr) {
    Strings paths;
    std::ranges::transform(work.written->documents, std::back_inserter(paths), &Document::path);
    remarks.push_back(fmt::format("Handed in as {}.", listed_in_words(paths)));
  } else if (!mark.absence.empty() && !work.points) {
    remarks.push_back(fmt::format("There was nothing to mark: {}.", mark.absence));
  }
  if (mark.works.size() > 1) {
    remarks.push_back(
        fmt::format("Of {} versions, the best after late penalties counts.", mark.works.size()));
  }
  if (work.lateness.late && mark.item->kind != ItemKind::deduction) {
    remarks.push_back(work.lateness.percent >= 100 ? "Handed in too late to count."
                                                   : late_remark(work.lateness, mark.penalty));
  }
  if (!mark.closed.empty()) {
    remarks.push_back(closing_remark(mark.open, mark.closed));
  } else if (mark.open > 0) {
    remarks.emplace_back(mark.replaced ? "This has to be marked again."
                                       : "This is not marked yet.");
  }
  return remarks;
}

std::string format_item_score(const ItemMark& mark) {
  if (mark.item->kind == ItemKind::points) {
    return format_score(mark.score, mark.item->points, mark.unassessed());
  }
  return mark.unassessed() > 0 ? "unassessed"
                               : (mark.score > 0 ? "+" : "") + format_points(mark.score);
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
  for (const ItemMark& mark : grades.items) {
    if (is_told(mark)) {
      text += fmt::format("  {:<37} {}\n", full_title(*mark.item), format_item_score(mark));
      details += "\n" + std::string(80, '-') + "\n" + format_item(mark);
    }
  }
  text += fmt::format("  {:<37} {}\n", "Total",
                      format_score(grades.score(), assignment.max_score(), grades.unassessed()));
  Strings remarks = grades.student->notes;
  if (!grades.student->team.empty() && grades.student->handed_in) {
    remarks.push_back(fmt::format("This is the work of the team {}.", grades.student->team));
  }
  if (grades.overridden) {
    remarks.push_back("The instructor set the total: " + grades.overridden->reason);
  } else if (grades.sum() < -0.005) {
    remarks.emplace_back("Deductions do not take a total below 0.");
  }
  if (!grades.pseudonym.empty()) {
    remarks.push_back(fmt::format("Your pseudonym on the leaderboard is {}.", grades.pseudonym));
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
