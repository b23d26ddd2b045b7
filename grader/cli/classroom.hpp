// What the instructors' commands share.
#pragma once

#include "assignment/assignment.hpp"
#include "cli/commands.hpp"
#include "report/github.hpp"

namespace forkjoin {

// From --assignment or --exercises. Its private folders become secrets of the context's machine.
std::optional<Assignment> named_assignment(Context& context, const AssignmentArguments& arguments);

// Throws UsageError if the course is a handout.
void require_references(const Assignment& assignment);

// For `check --from`. Prints each result's feedback, unless JSON is asked for.
std::vector<Result> check_folder(Context& context, const CheckArguments& arguments);

// With --github. It writes where the JSON does not.
std::optional<GithubStep> github_step(const ReportArguments& arguments);

}  // namespace forkjoin
