// The options of `scale`.
#include "cli/options/table.hpp"

namespace forkjoin {

void define_scale(CommandTable& table) {
  const auto [command, arguments] =
      table.add(table.root, "scale", "Plot how an answer scales with threads or ranks", scale);
  command->add_option("id", arguments.name, "A timed threads or OpenMP exercise, or an MPI one")
      ->required();
  command->add_flag("--solution", arguments.solution, "Plot the reference instead of yours");
  command->add_option("--file", arguments.file, "Plot this file instead of yours")
      ->type_name("PATH")
      ->excludes("--solution");
  command->add_option("--out", arguments.out, "Where the picture goes; by default, the workspace")
      ->type_name("FILE.svg");
  command->add_option("--seed", arguments.grading.seed, "Of the inputs")->type_name("N");
  command->add_flag("--no-timing", arguments.grading.no_timing, "For MPI: only count");
  command->add_flag("--json", arguments.json, "Print JSON");
  table.examples[command] = {
      {"scale trapezoid", "Time your answer on more and more threads"},
      {"scale butterfly-allreduce --no-timing", "Count its messages on more and more ranks"}};
}

}  // namespace forkjoin
