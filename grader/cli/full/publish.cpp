// The commands that give an assignment to others: `handout` and `gradescope`.
#include <fmt/format.h>

#include <utility>

#include "classroom/gradescope.hpp"
#include "classroom/test_groups.hpp"
#include "cli/full/classroom.hpp"
#include "course/practice_target.hpp"
#include "packaging/autograder.hpp"
#include "packaging/handout.hpp"
#include "packaging/target_measurement.hpp"
#include "report/layout.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

Assignment assignment_to_publish(Context& context, const AssignmentArguments& arguments) {
  const std::optional<Assignment> assignment = named_assignment(context, arguments);
  if (!assignment) {
    throw UsageError("say what is assigned, with --assignment FILE or --exercises ID,ID");
  }
  require_references(*assignment);
  return *assignment;
}

void print_about(const Exercise& exercise, const std::string& sentence) {
  fmt::print("  {}\n", wrap(fmt::format("{}: {}.", exercise.id, printable(sentence)), 2));
  std::fflush(stdout);
}

void add_practice_targets(Context& context, Assignment& assignment, bool timing) {
  bool is_first = true;
  for (Assigned& assigned : assignment.exercises) {
    Exercise& exercise = assigned.exercise;
    if (!exercise.manifest.has(Check::speed)) {
      continue;
    }
    if (std::exchange(is_first, false)) {
      fmt::print("Practice targets for speed{}:\n",
                 timing ? ", from timing each stub against its reference" : "");
      std::fflush(stdout);
    }
    MeasuredTargets found{.targets = untimed_targets(assignment, exercise)};
    if (timing) {
      context.prepare_nvcc_for(exercise);
      found = measure_targets(context.machine(), assignment, exercise);
    }
    for (const std::string& warning : found.warnings) {
      print_about(exercise, warning);
    }
    for (const PracticeTarget& target : found.targets) {
      print_about(exercise, describe_goal(target) + ", " + describe_origin(target));
    }
    if (found.targets.empty()) {
      print_about(exercise, "no target, so `check` will skip its speed");
    }
    exercise.manifest.speed.practice_targets = found.targets;
  }
}

}  // namespace

int handout(Context& context, const HandoutArguments& arguments) {
  Assignment assignment = assignment_to_publish(context, arguments.assignment);
  require_handout_possible(assignment, arguments.out);
  add_practice_targets(context, assignment, !arguments.no_timing);
  for (const fs::path& file :
       make_handout(assignment, context.tools().source_folder, context.course(), arguments.out)) {
    fmt::print("Left out {}: no file of its exercise refers to it.\n", display_path(file));
  }
  for (const fs::path& file : solved_stubs(assignment)) {
    fmt::print("Check {}: it is handed out, and has the same code as its reference.\n",
               display_path(file));
  }
  if (!assignment.late.deadline) {
    fmt::print("The handout states no deadline. To state one, set 'deadline' in the assignment.\n");
  }
  fmt::print("{}\n",
             wrap(fmt::format("{} is a git repository with {}, and no solution. Push it to "
                              "where your students can clone it.",
                              arguments.out, count_of(assignment.exercises.size(), "exercise")),
                  0));
  return 0;
}

int gradescope(Context& context, const GradescopeArguments& arguments) {
  const Assignment assignment = assignment_to_publish(context, arguments.assignment);
  if (assignment.exercises.empty()) {
    throw UsageError("Gradescope's autograder needs an exercise; mark the rubric in Gradescope");
  }
  for (const Assigned& assigned : assignment.exercises) {  // The image's set-up has fetched it.
    context.prepare_nvcc_for(assigned.exercise, NvccConsent::forbidden);
  }
  if (!arguments.run.empty()) {
    grade_for_gradescope(context.machine(), assignment, arguments.run, arguments.out);
    return 0;
  }
  if (fs::path(arguments.out).extension() != ".zip" || fs::is_directory(arguments.out)) {
    throw UsageError("--out takes the name of a zip, such as autograder.zip");
  }
  for (const Assigned& assigned : assignment.exercises) {
    if (!assigned.hidden_tests.empty()) {
      try_hidden_tests(context.machine(), assigned, {.seed = fresh_seed()});
    }
    try_test_groups(context.machine(), assigned, {.seed = fresh_seed()});
  }
  write_autograder(assignment, context.tools().source_folder, arguments.out);
  fmt::print("Wrote {}. It holds the references, so give it only to Gradescope.\n", arguments.out);
  for (const std::string& limit : limits_on_gradescope(assignment)) {
    fmt::print("\n{}\n", wrap(limit, 0));
  }
  return 0;
}

}  // namespace forkjoin
