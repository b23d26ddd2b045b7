#include "cli/full/classroom.hpp"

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
  context.keep_secret(assignment.earlier);
  for (const Assigned& assigned : assignment.exercises) {
    context.keep_secret({assigned.hidden_tests, assigned.exercise.solution_folder()});
  }
  return assignment;
}

void require_references(const Assignment& assignment) {
  for (const Assigned& assigned : assignment.exercises) {
    require_reference(assigned.exercise);
  }
}

}  // namespace forkjoin
