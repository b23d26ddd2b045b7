// The options of the instructors' commands.
#include "cli/options/table.hpp"

namespace forkjoin {
namespace {

void add_assignment_options(CommandTable& table, CLI::App& command) {
  command
      .add_option("--assignment", table.arguments.classroom.assignment,
                  "The exercises, their points and the deadline")
      ->type_name("FILE");
  command.add_option("--exercises", table.arguments.names, "Ids or chapters, between commas")
      ->type_name("NAME")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->excludes("--assignment");
}

void add_regrading_options(CommandTable& table, CLI::App& command) {
  ClassArguments& given = table.arguments.classroom;
  command.add_option("--student", given.student, "Grade this student again, and no other")
      ->type_name("WHO");
  command.add_flag("--retry", given.retry, "Grade again whatever has unassessed points");
  command.add_flag("--fresh", table.arguments.fresh, "Grade everything again");
  command
      .add_option("--accept-lower", given.accept_lower,
                  "Let a changed grader lower this student's marks, or 'all'")
      ->type_name("WHO");
  command.add_flag("--close", given.close,
                   "Close whatever is still unassessed as 0, on the record");
}

void add_sharing_options(CommandTable& table, CLI::App& command) {
  ClassArguments& given = table.arguments.classroom;
  command.add_option("--shard", given.shard, "Grade only this part of the class, for --merge")
      ->type_name("I/N")
      ->excludes("--student", "--json", "--junit", "--github", "--accept-lower", "--close");
  command.add_option("--merge", given.merge, "Grade nothing: take the results of these folders")
      ->type_name("DIR")
      ->excludes("--student", "--retry", "--fresh", "--shard");
  command.add_flag("--slurm", given.slurm, "Grade as a job array; sbatch gets what follows --")
      ->excludes("--student", "--shard", "--merge");
  command.add_option("--shards", given.shards, "The array's size (default: one for 25 students)")
      ->check(CLI::Range(1, 1000))
      ->needs("--slurm");
}

void define_grade(CommandTable& table) {
  Arguments& arguments = table.arguments;
  CLI::App& command = *table.add(table.root, "grade", "Grade a class", grade_class);
  command
      .add_option("submissions", arguments.name,
                  "A folder or archive of the class's work, or of a part")
      ->type_name("PATH")
      ->required();
  command.add_option("--out", arguments.out, "The folder for the results")
      ->type_name("DIR")
      ->required();
  add_assignment_options(table, command);
  command.add_flag("--no-timing", arguments.no_timing, "Leave the points for speed unassessed");
  command.add_option("--seed", arguments.seed, "The seed of everybody's inputs")->type_name("N");
  add_device_option(table, command);
  command.add_option("--jobs", arguments.classroom.jobs, "Files at a time (default: one a core)")
      ->check(CLI::Range(1, 1024));
  command.add_flag("--json", arguments.json, "Print results.json in place of the summary");
  add_ci_options(table, command);
  add_regrading_options(table, command);
  add_sharing_options(table, command);
  command.add_flag("--allow-network", arguments.classroom.allow_network,
                   "Grade MPI even if the grader cannot cut the network off");
  command.add_flag("--allow-unconfined", arguments.classroom.allow_unconfined,
                   "Grade even without isolation");
  table.examples[&command] = {
      {"grade submissions.zip --assignment hw1.yaml --out hw1", "Grade a download, or resume"},
      {"grade clones --exercises amdahl,racy-sum --out hw1 --student ana", "Regrade one student"},
      {"grade clones --assignment hw1.yaml --out hw1 --merge from-gpu", "Add another run's points"},
      {"grade clones --assignment hw1.yaml --out hw1 --slurm -- --time=30", "Use a cluster"}};
}

}  // namespace

void define_classroom(CommandTable& table) {
  define_grade(table);

  CLI::App* command = table.add(table.root, "handout",
                                "Make a repository for students, without solutions", handout);
  add_assignment_options(table, *command);
  command->add_option("--out", table.arguments.out, "A new folder")->type_name("DIR")->required();
  table.examples[command] = {{"handout --assignment hw1.yaml --out ../hw1", "Hand out homework"}};

  command = table.add(table.root, "gradescope", "Make an autograder for Gradescope", gradescope);
  add_assignment_options(table, *command);
  command->add_option("--out", table.arguments.out, "The zip; with --run, the results.json")
      ->type_name("PATH")
      ->required();
  command
      ->add_option("--run", table.arguments.classroom.run, "Grade this submission, as the zip does")
      ->type_name("DIR");
  table.examples[command] = {
      {"gradescope --assignment hw1.yaml --out autograder.zip", "Make the zip to upload"}};
}

}  // namespace forkjoin
