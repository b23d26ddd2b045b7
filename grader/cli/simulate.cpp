// The command `simulate`: any CUDA program, on the simulator.
#include <fmt/format.h>

#include "cli/commands.hpp"
#include "report/activity.hpp"
#include "report/simulation.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace forkjoin {

int simulate_file(Context& context, const SimulateArguments& arguments) {
  require_readable(arguments.file);
  const Isolation& layers = context.machine().isolation();
  if (!arguments.allow_unconfined && (!layers.landlock || !layers.seccomp)) {
    throw UsageError(fmt::format(
        "this machine lacks {}, so the program cannot be confined. `forkjoin doctor` says how to "
        "get it. For a program that you trust, add --allow-unconfined",
        layers.landlock ? "seccomp" : "Landlock"));
  }
  return simulate_with_headers(context, arguments, {context.course_of_examples() / "chapters"});
}

int simulate_with_headers(Context& context, const SimulateArguments& arguments,
                          const Paths& folders) {
  show_activity("simulating ...");
  Simulation simulation{.file = arguments.file, .verdict = Verdict::inconclusive};
  if (const auto problem = simulator_problem(context.machine())) {
    simulation.findings = {{.verdict = Verdict::inconclusive, .message = *problem}};
  } else {
    simulation = simulate(context.machine(), arguments.file,
                          {.arguments = arguments.passed_on,
                           .header_folders = folders,
                           .seconds = arguments.time_limit,
                           .confined = !arguments.allow_unconfined});
  }
  show_activity("");
  fmt::print(arguments.json ? stderr : stdout, "{}", printable(simulation.output));
  std::fflush(stdout);
  fmt::print(stderr, "{}", printable(simulation.errors));
  for (const fs::path& file : simulation.saved) {
    fmt::print(stderr, "Saved {}, which the program wrote.\n", printable(display_path(file)));
  }
  if (!simulation.unsaved.empty()) {
    fmt::print(stderr, "forkjoin: the program's files were not all saved: {}\n",
               simulation.unsaved);
  }
  fmt::print("{}", arguments.json
                       ? format_simulation_json(simulation)
                       : format_simulation(simulation, style_for_output(), arguments.verbose));
  return exit_code(simulation.verdict);
}

}  // namespace forkjoin
