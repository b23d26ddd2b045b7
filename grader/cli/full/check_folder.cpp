// `check --from`: grades the files that one student's folder holds, as `grade` would find them.
#include <fmt/format.h>

#include "cli/full/classroom.hpp"
#include "intake/submissions.hpp"
#include "report/layout.hpp"
#include "report/terminal.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

Result grade_found(Context& context, const Submission& student, const Exercise& exercise,
                   const CheckArguments& arguments) {
  const fs::path folder = fs::absolute(*arguments.from);
  const GradeOptions options = grade_options(arguments.grading);
  context.prepare_nvcc_for(exercise);
  if (!student.answers.contains(exercise.id)) {
    if (student.wrong_shapes.contains(exercise.id)) {
      fmt::print(stderr, "{}\n", wrap("Note: " + student.wrong_shapes.at(exercise.id) + ".", 0));
    }
    return grade(context.machine(), exercise, folder / exercise.file_name, options)[0];
  }
  const SubmittedAnswer& answer = student.answers.at(exercise.id)[0];
  for (const std::string& note : answer.notes) {
    fmt::print(stderr, "{}\n", wrap("Note: " + note, 0));
  }
  Result result =
      worst_of(grade(context.machine(), exercise, StagedAnswer(answer, exercise).file(), options));
  result.file = (folder / answer.path).lexically_normal();
  return result;
}

std::vector<Result> grade_folder(Context& context, const CheckArguments& arguments) {
  const bool are_named = !arguments.names.empty();
  std::vector<Exercise> exercises =
      are_named ? select_exercises(context.exercises(), arguments.names) : context.exercises();
  const Submission student = read_submission(context.machine(), *arguments.from,
                                             plain_assignment(exercises, context.exercises()));
  if (!student.refusal.empty()) {
    throw UsageError(fmt::format("'{}' is refused: {}", *arguments.from, student.refusal));
  }
  // All of a handout is assigned.
  std::erase_if(exercises, [&](const Exercise& exercise) {
    return !are_named && !arguments.all && !exercise.is_practice() &&
           !has_begun(student, exercise) && !student.wrong_shapes.contains(exercise.id);
  });
  if (exercises.empty()) {
    throw UsageError(
        fmt::format("no exercise has been begun in '{}'; a file must be named as its stub is",
                    *arguments.from));
  }
  std::vector<Result> results;
  for (const Exercise& exercise : exercises) {
    results.push_back(grade_found(context, student, exercise, arguments));
    if (!arguments.reports.json) {
      fmt::print("{}{}", results.size() > 1 ? "\n" : "",
                 format_result(results.back(), style_for_output(), arguments.verbose));
      std::fflush(stdout);
    }
  }
  return results;
}

}  // namespace

int check_folder(Context& context, const CheckArguments& arguments) {
  return check_and_report(context, arguments, grade_folder);
}

}  // namespace forkjoin
