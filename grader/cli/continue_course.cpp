// `forkjoin` with no command: watch mode on a terminal, and otherwise one check of the next
// exercise.
#include <fmt/format.h>

#include "cli/study.hpp"
#include "study/screen.hpp"

namespace forkjoin {

int continue_course(Context& context, const NoArguments& /*arguments*/) {
  if (has_screen()) {
    return watch(context, {});
  }
  const Progress progress = open_workspace(context);
  bool broken = false;
  if (const Exercise* next = next_exercise(context.exercises(), progress)) {
    if (progress.empty()) {
      fmt::print("New here? Read {} first.\nYour first exercise fails until you complete it:\n\n",
                 display_path(context.course() / "chapters/00-start/README.md"));
    }
    broken = worst_of(grade_and_record(context, *next, {})).verdict == Verdict::grader_error;
  }
  print_what_comes_next(context,
                        next_exercise(context.exercises(), load_progress(context.workspace())));
  return broken ? exit_code(Verdict::grader_error) : 0;
}

}  // namespace forkjoin
