#include "classroom/gradescope.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "classroom/feedback.hpp"
#include "classroom/statistics.hpp"
#include "grading/combine.hpp"
#include "report/json.hpp"
#include "report/terminal.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

// Gradescope knows no unassessed points, so they are left out of the test's maximum.
Json gradescope_test(const Mark& mark) {
  const Result& result = mark.result;
  Json test = {{"name", result.exercise + ": " + name_of(result.verdict)},
               {"output", format_mark(mark)},
               {"output_format", "text"},
               {"visibility", "visible"}};
  if (mark.unassessed() < result.max_score) {
    test["score"] = json_number(mark.score());
    test["max_score"] = json_number(result.max_score - mark.unassessed());
  }
  if (!is_undecided(result.verdict)) {
    test["status"] = result.verdict == Verdict::passed ? "passed" : "failed";
  }
  return test;
}

std::string gradescope_results(const Gradebook& book) {
  const StudentGrades& grades = book.students.at(0);
  Strings remarks = grades.student->notes;
  if (!grades.is_final()) {
    remarks.push_back(fmt::format(
        "{} of the {} points were not assessed here. They are neither earned nor lost, and this "
        "score is not final without them.",
        format_points(grades.unassessed()), format_points(book.assignment->max_score())));
  }
  remarks.push_back(
      fmt::format("To test with the same inputs: ./forkjoin check ID --seed {}", book.seed));
  Json json = {
      {"score", json_number(grades.score())},
      {"output", join(remarks, "\n\n")},
      {"output_format", "text"},
      {"stdout_visibility", "hidden"},
      {"extra_data", {{"seed", book.seed}, {"unassessed", json_number(grades.unassessed())}}},
      {"tests", Json::array()},
      {"leaderboard", Json::array()}};
  for (std::size_t column = 0; column < grades.marks.size(); ++column) {
    const Result& result = grades.marks[column].result;
    json["tests"].push_back(gradescope_test(grades.marks[column]));
    if (!by_speed(book, column).empty()) {
      json["leaderboard"].push_back({{"name", result.exercise},
                                     {"value", json_number(result.speed->comparison.ratio.median)},
                                     {"order", "desc"}});
    }
  }
  return to_text(json);
}

}  // namespace

void grade_for_gradescope(const Machine& machine, const Assignment& assignment,
                          const fs::path& submission, const fs::path& results) {
  // The container holds one student's work, and run_autograder closes ours to other users.
  if (!machine.isolation().landlock && !machine.isolation().drop_root) {
    throw UsageError("nothing here keeps graded code from the references; run this as root");
  }
  const Submissions work{.students = {read_submission(machine, submission, assignment)}};
  Assignment for_one = assignment;
  for_one.overrides.clear();
  for_one.rubric.clear();
  MarkingOptions options{.seed = assignment.seed.value_or(fresh_seed())};
  const std::vector<Job> jobs = list_jobs(machine.tools(), for_one, work.students, options.seed);
  const TemporaryFolder scratch;
  const Store store(scratch.path());
  const auto write_results = [&] {
    write_file(results,
               gradescope_results(make_gradebook(for_one, work, jobs, store, {}, options.seed)));
  };
  write_results();
  options.on_progress = [&](const std::string&, std::size_t, std::size_t) { write_results(); };
  options.tries_hidden_tests = false;  // That was done when the zip was made.
  mark(machine, store, jobs, options);
}

Strings limits_on_gradescope(const Assignment& assignment) {
  Strings need_cores;
  Strings need_gpu;
  for (const Assigned& assigned : assignment.exercises) {
    const Exercise& exercise = assigned.exercise;
    if (exercise.manifest.has(Check::speed) && exercise.manifest.model != "serial" &&
        !assigned.accepts_estimate) {
      (exercise.file_name.ends_with(".cu") ? need_gpu : need_cores).push_back(exercise.id);
    }
  }
  Strings limits;
  if (!need_cores.empty()) {
    limits.push_back("Give the container 2 CPUs or more, or the speed of these stays unassessed: " +
                     join(need_cores, ", ") + ".");
  }
  if (!need_gpu.empty()) {
    limits.push_back("Without a GPU, the speed of these stays unassessed: " + join(need_gpu, ", ") +
                     ". See `speed: estimated` in docs/assignments.md.");
  }
  if (assignment.late.applies() || !assignment.extensions.empty() ||
      !assignment.overrides.empty()) {
    limits.emplace_back(
        "The deadline, late penalty, extensions and overrides are not in the zip. Set them in "
        "Gradescope.");
  }
  if (!assignment.rubric.empty()) {
    limits.emplace_back(
        "The rubric and its points are not in the zip. Turn on manual grading in Gradescope, and "
        "add the items there.");
  }
  return limits;
}

}  // namespace forkjoin
