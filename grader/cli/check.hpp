// What `check` shares with `check --from`, with `profile` and with the instructors' commands.
#pragma once

#include "cli/commands.hpp"
#include "report/github.hpp"

namespace forkjoin {

// Grades, and prints each result's feedback unless JSON is asked for.
using GradeChosen = std::vector<Result> (*)(Context&, const CheckArguments&);

// Grades with one seed, writes the reports that are asked for, and returns the exit code.
int check_and_report(Context& context, const CheckArguments& arguments, GradeChosen grade_chosen);

// With only --file to go by, its name says which exercise is meant. Both throw UsageError.
const Exercise& exercise_of_file(Context& context, const fs::path& file, std::string_view command);
fs::path given_main_file(const Exercise& exercise, const fs::path& path);

// Throws UsageError if the course is a handout.
void require_reference(const Exercise& exercise);

// With --github. It writes where the JSON does not.
std::optional<GithubStep> github_step(const ReportArguments& arguments);

}  // namespace forkjoin
