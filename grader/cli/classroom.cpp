#include "cli/classroom.hpp"

#include <fmt/format.h>

#include "support/error.hpp"

namespace forkjoin {

std::optional<Assignment> named_assignment(Context& context, const AssignmentArguments& arguments) {
  if (!arguments.exercises.empty()) {
    return plain_assignment(select_exercises(context.exercises(), arguments.exercises),
                            context.exercises());
  }
  if (!arguments.file) {
    return std::nullopt;
  }
  const fs::path file = *arguments.file;
  require_readable(file);
  Assignment assignment = load_assignment(file, context.exercises());
  context.keep_secret({file, assignment.roster});
  for (const Assigned& assigned : assignment.exercises) {
    context.keep_secret({assigned.hidden_tests, assigned.exercise.solution_folder()});
  }
  return assignment;
}

void require_references(const Assignment& assignment) {
  for (const Assigned& assigned : assignment.exercises) {
    if (!fs::is_regular_file(assigned.exercise.reference())) {
      throw UsageError(
          fmt::format("the reference {} is missing; use the whole course, not a handout",
                      display_path(assigned.exercise.reference())));
    }
  }
}

std::optional<GithubStep> github_step(const ReportArguments& arguments) {
  return arguments.github
             ? std::optional<GithubStep>(std::in_place, arguments.json ? stderr : stdout)
             : std::nullopt;
}

}  // namespace forkjoin
