// The options of the instructors' commands.
#include "cli/options/table.hpp"

namespace forkjoin {
namespace {

void add_assignment_options(CLI::App& command, AssignmentArguments& arguments) {
  command
      .add_option("--assignment", arguments.file, "The exercises, their points and the deadline")
      ->type_name("FILE");
  command.add_option("--exercises", arguments.exercises, "Ids or chapters, separated by commas")
      ->type_name("NAME")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->excludes("--assignment");
}

void add_regrading_options(CLI::App& command, GradeArguments& arguments) {
  command.add_option("--student", arguments.student, "Grade this student again, and no other")
      ->type_name("WHO");
  command.add_flag("--retry", arguments.retry, "Grade again whatever has unassessed points");
  command.add_flag("--fresh", arguments.fresh, "Grade everything again");
  command
      .add_option("--accept-lower", arguments.accept_lower,
                  "Let a changed grader lower this student's marks, or 'all'")
      ->type_name("WHO");
  command.add_flag("--close", arguments.close,
                   "Close whatever is still unassessed as 0, on the record");
}

void add_sharing_options(CLI::App& command, GradeArguments& arguments) {
  command.add_option("--shard", arguments.shard, "Grade only this part of the class, for --merge")
      ->type_name("I/N")
      ->excludes("--student", "--json", "--junit", "--github", "--accept-lower", "--close");
  command
      .add_option("--merge", arguments.merge, "Grade nothing: take the results of these folders")
      ->type_name("DIR")
      ->excludes("--student", "--retry", "--fresh", "--shard");
  command.add_flag("--slurm", arguments.slurm, "Grade as a job array; sbatch gets what follows --")
      ->excludes("--student", "--shard", "--merge");
  command
      .add_option("--shards", arguments.shards, "The array's size (default: one for 25 students)")
      ->check(CLI::Range(1, 1000))
      ->needs("--slurm");
}

void define_grade(CommandTable& table) {
  const auto [grade, arguments] = table.add(table.root, "grade", "Grade a class", grade_class);
  CLI::App& command = *grade;
  command
      .add_option("submissions", arguments.submissions,
                  "A folder or archive of the class's work, or of a part")
      ->type_name("PATH")
      ->required();
  command.add_option("--out", arguments.out, "The folder for the results")
      ->type_name("DIR")
      ->required();
  add_assignment_options(command, arguments.assignment);
  command.add_flag("--no-timing", arguments.grading.no_timing,
                   "Leave the points for speed unassessed");
  command.add_option("--seed", arguments.grading.seed, "The seed of everybody's inputs")
      ->type_name("N");
  add_device_option(command, arguments.grading);
  command.add_option("--jobs", arguments.jobs, "Files at a time (default: one a core)")
      ->check(CLI::Range(1, 1024));
  command.add_flag("--json", arguments.reports.json, "Print results.json instead of the summary");
  add_ci_options(command, arguments.reports);
  add_regrading_options(command, arguments);
  add_sharing_options(command, arguments);
  command.add_flag("--allow-network", arguments.allow_network,
                   "Grade MPI even if the grader cannot cut the network off");
  command.add_flag("--allow-unconfined", arguments.allow_unconfined,
                   "Grade even without isolation");
  table.examples[&command] = {
      {"grade submissions.zip --assignment hw1.yaml --out hw1", "Grade a download, or resume"},
      {"grade clones --exercises amdahl,racy-sum --out hw1 --student ana", "Regrade one student"},
      {"grade clones --assignment hw1.yaml --out hw1 --merge from-gpu", "Add another run's points"},
      {"grade clones --assignment hw1.yaml --out hw1 --slurm -- --time=30", "Use a cluster"}};
}

void define_handout(CommandTable& table) {
  const auto [command, arguments] = table.add(
      table.root, "handout", "Make a repository for students, without solutions", handout);
  add_assignment_options(*command, arguments.assignment);
  command->add_option("--out", arguments.out, "A new folder")->type_name("DIR")->required();
  command->add_flag("--no-timing", arguments.no_timing,
                    "Do not measure the practice targets for speed");
  table.examples[command] = {{"handout --assignment hw1.yaml --out ../hw1", "Hand out homework"}};
}

void define_gradescope(CommandTable& table) {
  const auto [command, arguments] =
      table.add(table.root, "gradescope", "Make an autograder for Gradescope", gradescope);
  add_assignment_options(*command, arguments.assignment);
  command->add_option("--out", arguments.out, "The zip; with --run, the results.json")
      ->type_name("PATH")
      ->required();
  command->add_option("--run", arguments.run, "Grade this submission, as the zip does")
      ->type_name("DIR");
  table.examples[command] = {
      {"gradescope --assignment hw1.yaml --out autograder.zip", "Make the zip to upload"}};
}

}  // namespace

void define_classroom(CommandTable& table) {
  define_grade(table);
  define_handout(table);
  define_gradescope(table);
}

}  // namespace forkjoin
