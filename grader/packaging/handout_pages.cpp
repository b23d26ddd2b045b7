#include "packaging/handout_pages.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "course/practice_target.hpp"
#include "packaging/pages.hpp"
#include "report/terminal.hpp"
#include "support/markdown.hpp"

namespace forkjoin {
namespace {

// "2027-02-12 23:59 America/New_York (UTC-05:00)".
std::string moment_with_zone(std::time_t moment, const std::string& zone) {
  const Strings parts = words_of(format_time(moment, zone.empty() ? "UTC" : zone));
  // A deadline without seconds lasts until the end of its minute.
  const std::string time = parts.at(1).ends_with(":59") ? parts.at(1).substr(0, 5) : parts.at(1);
  const std::string offset = parts.at(2) == "+00:00" ? "UTC" : "UTC" + parts.at(2);
  return fmt::format("{} {} {}", parts.at(0), time,
                     contains(zone, "/") ? fmt::format("{} ({})", zone, offset) : offset);
}

std::string duration_in_words(std::time_t seconds) {
  for (const auto& [unit, name] :
       {std::pair(seconds_per_day, "day"), {3600, "hour"}, {60, "minute"}}) {
    if (seconds % unit == 0) {
      return count_of(seconds / unit, name);
    }
  }
  return count_of(seconds, "second");
}

std::string penalty_sentence(const LatePolicy& late) {
  if (late.canvas_deducts) {
    return "The course's late policy in Canvas applies to late work.";
  }
  if (!late.penalty) {
    return "Late work does not count.";
  }
  const auto [flat, per_day, cap] = *late.penalty;
  if (per_day == 0) {
    return std::min(flat, cap) == 0
               ? "Late work has no penalty."
               : fmt::format("Late work loses {:g}% of its score.", std::min(flat, cap));
  }
  return fmt::format(
      "Late work loses {}{:g}% of its score for each full or partial 24 hours after the "
      "deadline{}.",
      flat > 0 ? fmt::format("{:g}%, plus ", flat) : "", per_day,
      cap < 100 ? fmt::format(", up to {:g}% in total", cap) : "");
}

std::string deadline_section(const Assignment& assignment) {
  const LatePolicy& late = assignment.late;
  const std::string& zone = assignment.time_style.zone;
  Strings rules;
  if (late.grace > 0) {
    rules.push_back(
        fmt::format("Work that is at most {} late is on time.", duration_in_words(late.grace)));
  }
  if (late.applies() || late.canvas_deducts) {
    rules.push_back(penalty_sentence(late));
  }
  if (late.cutoff) {
    rules.push_back(
        fmt::format("Work after {} does not count.", moment_with_zone(*late.cutoff, zone)));
  }
  std::string text = "## Deadline\n\n";
  text += late.deadline
              ? fmt::format("The deadline is **{}**.\n", moment_with_zone(*late.deadline, zone))
              : "Your instructor announces the deadline.\n";
  return rules.empty() ? text : text + "\n- " + join(rules, "\n- ") + "\n";
}

std::string points_in_words(double points) {
  return format_points(points) + (points == 1 ? " point" : " points");
}

std::string partial_credit_rules(const Assigned& assigned) {
  const PartialCredit& credit = assigned.credit;
  const Manifest& manifest = assigned.exercise.manifest;
  std::string text;
  if (!credit.groups.empty()) {
    text +=
        "An answer that fails some tests earns the points of each group of tests that it "
        "passes.\n\n"
        "| Group of tests | Points |\n|---|---|\n";
    for (const TestGroup& group : credit.groups) {
      text +=
          fmt::format("| {} | {} |\n", markdown_literal(group.name), format_points(group.points));
    }
    text += "\n";
  }
  if (manifest.model == "serial" || points_for_correctness(manifest) == 0) {
    return text;
  }
  if (credit.race_penalty < 100) {
    text += fmt::format(
        "An answer with a data race is scored on its other checks, without the points for speed, "
        "and then loses {:g}% of that score.\n\n",
        credit.race_penalty);
  } else if (!credit.groups.empty()) {
    text += "An answer with a data race earns none of those points.\n\n";
  }
  return text;
}

std::string target_rows(const Exercise& exercise) {
  std::string rows;
  for (const PracticeTarget& target : exercise.manifest.speed.practice_targets.value()) {
    rows += fmt::format("| `{}` | {} | It is {}. |\n", exercise.id, describe_goal(target),
                        markdown_literal(describe_origin(target)));
  }
  return rows.empty() ? fmt::format("| `{}` | None | The stub cannot be timed. |\n", exercise.id)
                      : rows;
}

constexpr const char* target_headings = "| Exercise | Practice target | Origin |\n|---|---|---|\n";

std::string speed_section(const Assignment& assignment) {
  std::string rows;
  for (const Assigned& assigned : assignment.exercises) {
    rows += assigned.exercise.manifest.has(Check::speed) ? target_rows(assigned.exercise) : "";
  }
  if (rows.empty()) {
    return "## Speed\n\nNo exercise of this assignment is timed.\n";
  }
  return fmt::format(R"(## Speed

Here, speed is practice. `check` times your code and says whether it meets the practice target. It
leaves the points for speed unassessed, because they come from your instructor's `grade`, which
times your code again on the machine that grades.

{}{}
A target is the speed-up over the stub that the exercise's pass mark needs on the named machine. If
the stub is not a correct answer, the target is a time instead. On other hardware a target can be
easier or harder to reach, so aim to exceed it. Threads are timed on the largest listed number of
cores that your machine has. Without a GPU, `check` uses the simulator's estimate.
)",
                     target_headings, rows);
}

std::string exercises_section(const Assignment& assignment) {
  std::string rows;
  std::string credit;
  for (const Assigned& assigned : assignment.exercises) {
    const Exercise& exercise = assigned.exercise;
    rows += fmt::format("| [`{}`]({}) | {} | {} |\n", exercise.id,
                        exercise.task().lexically_relative(exercise.root).string(),
                        markdown_literal(exercise.manifest.title),
                        format_points(exercise.manifest.max_score()));
    if (const std::string rules = partial_credit_rules(assigned); !rules.empty()) {
      credit += fmt::format("### `{}`\n\n{}", exercise.id, rules);
    }
  }
  return fmt::format(R"(## Exercises

| Exercise | Title | Points |
|---|---|---|
{0}
Where a task's text gives other points, those in this table hold.

```sh
./forkjoin start {1}
./forkjoin check {1}
```

The first run installs what is missing and builds the grader. It needs Debian 12, Ubuntu 24.04 or a
later release, directly or in WSL2; on a Mac, use [the container](docs/containers.md).
[Getting started](chapters/00-start/README.md) explains the feedback,
and the lessons are in [`chapters`](chapters).

Hand in your files in `work/`, under the names that they have. Your mark comes from your
instructor's `grade`, which uses their own copy of the tests, and perhaps more tests.
{2})",
                     rows, assignment.exercises.at(0).exercise.id,
                     credit.empty() ? ""
                                    : "\n## Partial credit\n\n`grade` applies these rules. The "
                                      "score that `check` shows does not include them.\n\n" +
                                          std::string(trim(credit)) + "\n");
}

std::string rubric_entry(const RubricItem& item) {
  std::string worth = points_in_words(item.points);
  if (item.kind != ItemKind::points) {
    worth = (item.kind == ItemKind::bonus ? "a bonus of up to " : "a deduction of up to ") + worth;
  }
  std::string text = fmt::format("\n### {} ({})\n", markdown_literal(item.title), worth);
  for (const std::string& part : {item.question, item.description}) {
    text += trim(part).empty() ? "" : "\n" + markdown_literal_lines(part) + "\n";
  }
  if (!item.exercise.empty()) {
    text += fmt::format("\nThis item belongs to the exercise `{}`.\n", item.exercise);
  }
  if (item.is_written()) {
    text += fmt::format("\nHand in your answer as the file **{}**.\n", markdown_literal(item.file));
  }
  return text;
}

std::string rubric_section(const Assignment& assignment) {
  std::string text = "## Written answers and rubric\n\nA person marks these items.\n";
  for (const RubricItem& item : assignment.rubric) {
    text += rubric_entry(item);
  }
  return text;
}

// Where the hints start, or else the end.
std::size_t start_of_hints(std::string_view task) {
  for (const MarkdownNode& block : parse_markdown(task).children) {
    if (block.kind == Markup::heading && lower_case(block.plain_text()).starts_with("hint")) {
      return block.begin;
    }
  }
  return task.size();
}

}  // namespace

std::string front_page(const Assignment& assignment) {
  Strings sections = {
      fmt::format("# {}\n\nThis assignment is worth {}.\n", markdown_literal(assignment.title),
                  points_in_words(assignment.max_score())),
      deadline_section(assignment)};
  if (!assignment.exercises.empty()) {
    sections.push_back(exercises_section(assignment));
    sections.push_back(speed_section(assignment));
  }
  if (!assignment.rubric.empty()) {
    sections.push_back(rubric_section(assignment));
  }
  if (assignment.leaderboard) {
    sections.emplace_back(
        "## Leaderboard\n\nYour instructor may publish the fastest answers' speeds, under "
        "pseudonyms.\n");
  }
  return join(sections, "\n");
}

std::string assigned_task(std::string_view task, const Assigned& assigned) {
  const Exercise& exercise = assigned.exercise;
  const Manifest& manifest = exercise.manifest;
  std::string section = fmt::format("## In this assignment\n\nThe exercise is worth {}",
                                    points_in_words(manifest.max_score()));
  if (manifest.has(Check::speed)) {
    section += fmt::format(
        ", of which speed has {}. In this handout, a [practice target](../../../README.md#speed) "
        "replaces the pass mark. Your points for speed come from your instructor's `grade`.\n\n"
        "{}{}\n",
        format_points(manifest.points.at(Check::speed)), target_headings, target_rows(exercise));
  } else {
    section += ", and is not timed.\n\n";
  }
  section += partial_credit_rules(assigned);
  const std::size_t hints = start_of_hints(task);
  return fmt::format("{}\n\n{}{}", trim(task.substr(0, hints)), section, task.substr(hints));
}

}  // namespace forkjoin
