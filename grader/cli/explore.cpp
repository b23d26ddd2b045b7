// The command `explore`: any program with threads, under many schedules.
#include "cli/user_program.hpp"
#include "report/activity.hpp"
#include "report/explored_program.hpp"
#include "support/error.hpp"
#include "support/schedule.hpp"

namespace forkjoin {

int explore_file(Context& context, const ExploreArguments& arguments) {
  require_runnable(context, arguments);
  if (!arguments.replay.empty() && !parse_schedule(arguments.replay)) {
    throw UsageError("--replay takes a schedule as `explore` prints it, such as 40.0-1.3.2");
  }
  StandAloneOptions options =
      stand_alone_options(arguments, {context.course_of_examples() / "chapters"});
  options.seed = parse_seed(arguments.seed);
  show_activity("exploring schedules ...");
  const ExploredProgram explored =
      ProgramExplorer(context.machine(), arguments.file, options)
          .explore({.effort = arguments.effort, .schedule = arguments.replay});
  return print_program_result(
      explored, arguments,
      arguments.json ? format_explored_program_json(explored)
                     : format_explored_program(explored, style_for_output(), arguments.verbose));
}

}  // namespace forkjoin
