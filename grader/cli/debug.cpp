// The command `debug`: the test that failed, with its seed, in gdb.
#include <fmt/format.h>

#include "cli/study.hpp"
#include "sandbox/process.hpp"
#include "study/debugger.hpp"
#include "study/screen.hpp"
#include "study/workspace.hpp"
#include "support/shell.hpp"

namespace forkjoin {
namespace {

// Nothing if the file could not be run at all, which the feedback has then explained.
std::optional<LastRun> run_to_debug(Context& context, const Exercise& exercise,
                                    const DebugArguments& arguments) {
  std::optional<LastRun> last = load_last_run(context.workspace(), exercise.id);
  const std::uint64_t seed =
      arguments.seed || !last ? grade_options({.seed = arguments.seed}).seed : last->seed;
  const bool names_a_test = last && last->seed == seed && !last->point.name.empty();
  if (!arguments.test.empty()) {
    const LastRun named = run_of_test(exercise, arguments.test, seed);
    return names_a_test && last->point.name == named.point.name ? last : named;
  }
  if (names_a_test) {
    return last;
  }
  const GradingArguments grading{.seed = std::to_string(seed), .device = "sim", .no_timing = true};
  const Result result = grade_and_record(context, exercise, {.grading = grading}).at(0);
  fmt::print("\n");
  return !was_built(result.verdict) ? std::nullopt : std::optional(last_run_of(result));
}

}  // namespace

int debug(Context& context, const DebugArguments& arguments) {
  const Exercise& exercise = resolve_exercise(context, arguments.name);
  context.prepare_nvcc_for(exercise);
  std::optional<LastRun> run = run_to_debug(context, exercise, arguments);
  if (!run) {
    fmt::print("There is nothing to debug until the file builds.\n");
    return 1;
  }
  run->point.rank = arguments.rank.value_or(run->point.rank);
  const DebugSession session = prepare_debugging(context.machine(), exercise,
                                                 student_file(context.workspace(), exercise).file,
                                                 context.workspace(), *run);
  fmt::print("{}\n", session.briefing);
  const bool has_gdb = !find_program("gdb").empty();
  if (has_gdb && has_screen() && !arguments.print) {
    return run_interactive(session.command);
  }
  fmt::print("{}:\n\n  {}\n", has_gdb ? "Run" : "Install gdb (sudo apt-get install gdb), then run",
             shell_line(session.command));
  return 0;
}

}  // namespace forkjoin
