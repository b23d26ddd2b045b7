#include "cli/options/table.hpp"

namespace forkjoin {

void add_grading_options(CLI::App& command, Strings& names, GradingArguments& arguments) {
  command.add_option("exercises", names, "Ids or chapters")->type_name("NAME");
  command.add_option("--seed", arguments.seed, "Repeat the run that printed this seed")
      ->type_name("N");
  add_device_option(command, arguments);
}

void add_device_option(CLI::App& command, GradingArguments& arguments) {
  command.add_option("--device", arguments.device, "Where CUDA runs; by default, on a GPU if any")
      ->type_name("auto|gpu|sim");
}

void add_ci_options(CLI::App& command, ReportArguments& arguments) {
  command.add_option("--junit", arguments.junit, "Also write the results as JUnit XML")
      ->type_name("FILE");
  command.add_flag("--github", arguments.github,
                   "Add annotations and a step summary for GitHub Actions");
}

void add_run_options(CLI::App& command, GradingArguments& arguments) {
  command.add_flag("--no-timing", arguments.no_timing, "Skip the speed check");
  command.add_option("--repeat", arguments.repeat, "Grade this many times, with new inputs")
      ->check(CLI::Range(1, 10000));
}

}  // namespace forkjoin
