// The command `watch`, which is also what `forkjoin` alone does on a terminal.
#include "study/watch.hpp"

#include <fmt/format.h>

#include "cli/study.hpp"
#include "study/screen.hpp"
#include "study/workspace.hpp"
#include "support/error.hpp"

namespace forkjoin {

int watch(Context& context, const WatchArguments& arguments) {
  context.build_parts_silently();
  const DeviceChoice device = grade_options(arguments.grading).device;
  std::string greeting = migrate_renamed_exercises(context);
  const Exercise* first =
      arguments.name.empty() ? exercise_to_do(context) : &resolve_exercise(context, arguments.name);
  if (!has_screen()) {
    throw UsageError("`watch` needs a terminal; `forkjoin check` grades once without one");
  }
  if (first != nullptr) {
    context.prepare_nvcc_for(*first);
    context.prepare_nvcc(NvccConsent::forbidden);  // For later exercises, when it cannot ask.
    resolve_model(first->manifest.model, context.machine(), device);  // It may reject the device.
    const fs::path lesson = context.course() / "chapters/00-start/README.md";
    if (load_progress(context.workspace()).empty() && fs::exists(lesson)) {
      greeting += fmt::format(
          "New here? An exercise fails until you complete it. Press t for the task, and see {}.",
          display_path(lesson));
    }
    watch_exercises({.machine = context.machine(),
                     .exercises = context.exercises(),
                     .workspace = context.workspace(),
                     .options = [&] { return grade_options(arguments.grading); },
                     .greeting = greeting},
                    *first);
  }
  print_what_comes_next(context, exercise_to_do(context));
  return 0;
}

}  // namespace forkjoin
