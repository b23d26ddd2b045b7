// The command `check`: chooses the exercises, grades each, and writes the reports.
#include "cli/check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/study.hpp"
#include "report/command_name.hpp"
#include "report/json.hpp"
#include "report/junit.hpp"
#include "report/terminal.hpp"
#include "study/answer_files.hpp"
#include "study/pages.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

std::vector<Exercise> chosen_exercises(Context& context, const CheckArguments& arguments) {
  if (arguments.all) {
    return context.exercises();
  }
  if (!arguments.names.empty()) {
    return select_exercises(context.exercises(), arguments.names);
  }
  if (arguments.file) {
    return {exercise_of_file(context, *arguments.file, "check")};
  }
  const Exercise* next = exercise_to_do(context);
  if (next == nullptr) {
    throw UsageError("no exercise is left to do; name one, or run `forkjoin check --all`");
  }
  return {*next};
}

std::vector<Result> check_chosen(Context& context, const CheckArguments& given) {
  CheckArguments arguments = given;
  if (arguments.is_own_work()) {
    open_workspace(context);  // If the progress file is damaged, this says so before the wait.
  }
  const std::vector<Exercise> exercises = chosen_exercises(context, arguments);
  if (exercises.size() == 1) {
    arguments.names = {exercises[0].id};
  }
  if (arguments.solution) {
    std::ranges::for_each(exercises, require_reference);
  }
  if (arguments.file) {
    if (exercises.size() != 1) {
      throw UsageError("--file grades one file for one exercise; name just that one");
    }
    arguments.file = given_main_file(exercises[0], *arguments.file);
  }
  std::vector<Result> results;
  for (const Exercise& exercise : exercises) {
    fmt::print("{}", results.empty() || arguments.reports.json ? "" : "\n");
    std::ranges::move(grade_and_record(context, exercise, arguments), std::back_inserter(results));
  }
  return results;
}

}  // namespace

const Exercise& exercise_of_file(Context& context, const fs::path& file, std::string_view command) {
  if (const Exercise* exercise = exercise_of_path(context.exercises(), file)) {
    return *exercise;
  }
  throw UsageError(fmt::format("which exercise is that file for? Run `forkjoin {} ID --file {}`",
                               command, file.string()));
}

fs::path given_main_file(const Exercise& exercise, const fs::path& path) {
  if (!fs::is_directory(path)) {
    require_readable(path);
  }
  fs::path file = main_file_for(exercise, path);
  if (!fs::exists(file)) {
    throw UsageError(fmt::format("there is no file '{}'; {} takes {}", file.string(), exercise.id,
                                 describe_shape(exercise)));
  }
  return file;
}

void require_reference(const Exercise& exercise) {
  for (const std::string& name : exercise.files()) {
    if (const fs::path file = exercise.solution_folder() / name; !fs::is_regular_file(file)) {
      throw UsageError(fmt::format(
          "the reference {} is missing; use the whole course, not a handout", display_path(file)));
    }
  }
}

std::optional<GithubStep> github_step(const ReportArguments& arguments) {
  return arguments.github
             ? std::optional<GithubStep>(std::in_place, arguments.json ? stderr : stdout)
             : std::nullopt;
}

int check_and_report(Context& context, const CheckArguments& arguments, GradeChosen grade_chosen) {
  CheckArguments seeded = arguments;
  seeded.grading.seed = std::to_string(grade_options(arguments.grading).seed);
  std::optional<GithubStep> step = github_step(arguments.reports);
  const std::vector<Result> results = grade_chosen(context, seeded);
  if (arguments.reports.json) {
    fmt::print("{}", format_json(results));
  } else if (results.size() > 1) {
    fmt::print("\n{}", format_summary(results, style_for_output()));
  } else if (arguments.is_own_work() && exit_code(results) != 1) {
    const std::string& id = results[0].exercise;
    if (results[0].verdict == Verdict::passed && has_solution(resolve_exercise(context, id))) {
      fmt::print("\nWalk-through: {} solution {}", command_name(), id);
    }
    print_what_comes_next(context, exercise_to_do(context));
  }
  if (arguments.reports.junit) {
    write_file(*arguments.reports.junit, format_junit({{"forkjoin", results}}));
  }
  if (step) {
    step->report(annotations_of(results), format_step_summary(results));
  }
  return exit_code(results);
}

int check(Context& context, const CheckArguments& arguments) {
  return arguments.from ? check_folder(context, arguments)
                        : check_and_report(context, arguments, check_chosen);
}

}  // namespace forkjoin
