// The options of `quiz`.
#include "cli/options/table.hpp"

namespace forkjoin {

void define_quiz(CommandTable& table) {
  const auto [command, arguments] =
      table.add(table.root, "quiz", "Ask what happens if a passing answer is changed", quiz_answer);
  command->add_option("id", arguments.name, "An exercise; by default, the one you are on")
      ->type_name("ID");
  command->add_option("--file", arguments.file, "Ask about this file or folder instead of yours")
      ->type_name("PATH");
  command->add_flag("--solution", arguments.solution, "Ask about the reference instead of yours")
      ->excludes("--file");
  command->add_option("--questions", arguments.questions, "How many; 3 by default")
      ->type_name("N")
      ->check(CLI::Range(1, 20));
  command->add_option("--seed", arguments.grading.seed, "Repeat the quiz that printed this seed")
      ->type_name("N");
  command->add_flag("--no-timing", arguments.grading.no_timing, "Ask nothing that needs a timing");
  add_device_option(*command, arguments.grading);
  command->add_flag("--list", arguments.list, "List the possible changes, and grade none");
  command->add_flag("--json", arguments.json, "Print JSON");

  command
      ->add_option("--class", arguments.results, "Write sheets for the class that was graded here")
      ->type_name("DIR")
      ->excludes("--file", "--solution", "--list");
  command->add_option("--student", arguments.student, "For this student only")
      ->type_name("WHO")
      ->needs("--class");
  command
      ->add_option("--assignment", arguments.assignment, "The class's assignment, if it has moved")
      ->type_name("FILE")
      ->needs("--class");
  command->add_option("--jobs", arguments.jobs, "Students at a time (default: one a core)")
      ->check(CLI::Range(1, 1024))
      ->needs("--class");
  command
      ->add_flag("--allow-network", arguments.allow_network,
                 "Run MPI even if the grader cannot cut the network off")
      ->needs("--class");
  command->add_flag("--allow-unconfined", arguments.allow_unconfined, "Run even without isolation")
      ->needs("--class");
  table.examples[command] = {
      {"quiz racy-sum", "Predict what three small changes to your answer do"},
      {"quiz barrier --file other.cpp --questions 5 --seed 42", "Repeat a quiz on any file"},
      {"quiz --class hw1", "Write each student's sheet and key, for an oral check"},
      {"quiz --class hw1 --student ana racy-sum", "The same for one student and one exercise"}};
}

}  // namespace forkjoin
