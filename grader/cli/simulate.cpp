// The command `simulate`: any CUDA program, on the simulator.
#include "cli/user_program.hpp"
#include "report/activity.hpp"
#include "report/simulation.hpp"

namespace forkjoin {

int simulate_file(Context& context, const ProgramArguments& arguments) {
  require_runnable(context, arguments);
  return simulate_with_headers(context, arguments, {context.course_of_examples() / "chapters"});
}

int simulate_with_headers(Context& context, const ProgramArguments& arguments,
                          const Paths& folders) {
  context.prepare_nvcc();
  show_activity("simulating ...");
  Simulation simulation{{.file = arguments.file, .verdict = Verdict::inconclusive}, {}};
  if (const auto problem = simulator_problem(context.machine())) {
    simulation.findings = {{.verdict = Verdict::inconclusive, .message = *problem}};
  } else {
    simulation =
        simulate(context.machine(), arguments.file, stand_alone_options(arguments, folders));
  }
  return print_program_result(
      simulation, arguments,
      arguments.json ? format_simulation_json(simulation)
                     : format_simulation(simulation, style_for_output(), arguments.verbose));
}

}  // namespace forkjoin
