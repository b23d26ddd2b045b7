// The options of `profile`.
#include "cli/options/table.hpp"

namespace forkjoin {

void define_profile(CommandTable& table) {
  const auto [command, arguments] =
      table.add(table.root, "profile", "Show where an answer's time goes, and why", profile_answer);
  command->add_option("id", arguments.name, "An exercise; by default, the one you are on")
      ->type_name("ID");
  command->add_flag("--solution", arguments.solution, "Profile the reference instead of yours");
  command->add_option("--file", arguments.file, "Profile this file or folder instead of yours")
      ->type_name("PATH")
      ->excludes("--solution");
  command->add_flag("--reference", arguments.reference,
                    "Show the reference's code and assembly before a pass");
  command->add_flag("-y,--yes", arguments.yes, "Show them without asking first");
  command->add_option("--out", arguments.out, "Where the page, trace and program go")
      ->type_name("DIR");
  command->add_option("--seed", arguments.grading.seed, "Of the inputs")->type_name("N");
  add_device_option(*command, arguments.grading);
  command->add_flag("--json", arguments.json, "Print JSON");
  table.examples[command] = {
      {"profile cpu-matmul", "Find the bottleneck, and write a page with the details"},
      {"profile transpose --reference", "Compare your code with the reference's"},
      {"profile uneven-loop --file other.cpp --json", "Profile any file, for a script"}};
}

}  // namespace forkjoin
