#include "cli/user_program.hpp"

#include <fmt/format.h>

#include "report/activity.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace forkjoin {

void require_runnable(Context& context, const ProgramArguments& arguments) {
  require_readable(arguments.file);
  const Isolation& layers = context.machine().isolation();
  if (!arguments.allow_unconfined && (!layers.landlock || !layers.seccomp)) {
    throw UsageError(fmt::format(
        "this machine lacks {}, so the program cannot be confined. `forkjoin doctor` says how to "
        "get it. For a program that you trust, add --allow-unconfined",
        layers.landlock ? "seccomp" : "Landlock"));
  }
}

StandAloneOptions stand_alone_options(const ProgramArguments& arguments,
                                      const Paths& header_folders) {
  return {.arguments = arguments.passed_on,
          .header_folders = header_folders,
          .seconds = arguments.time_limit,
          .confined = !arguments.allow_unconfined};
}

int print_program_result(const StandAloneResult& result, const ProgramArguments& arguments,
                         const std::string& report) {
  show_activity("");
  fmt::print(arguments.json ? stderr : stdout, "{}", printable(result.output));
  std::fflush(stdout);
  fmt::print(stderr, "{}", printable(result.errors));
  for (const fs::path& file : result.saved) {
    fmt::print(stderr, "Saved {}, which the program wrote.\n", printable(display_path(file)));
  }
  if (!result.unsaved.empty()) {
    fmt::print(stderr, "forkjoin: the program's files were not all saved: {}\n", result.unsaved);
  }
  fmt::print("{}", report);
  return exit_code(result.verdict);
}

}  // namespace forkjoin
