// The command `start`: copies a stub to the workspace, and says what to read and edit.
#include <fmt/format.h>

#include <algorithm>

#include "cli/study.hpp"
#include "report/command_name.hpp"
#include "report/style.hpp"
#include "study/editor.hpp"
#include "study/pages.hpp"
#include "study/workspace.hpp"
#include "support/error.hpp"

namespace forkjoin {

int start(Context& context, const ExerciseArguments& arguments) {
  open_workspace(context);
  const Exercise* exercise =
      arguments.name.empty() ? exercise_to_do(context) : &resolve_exercise(context, arguments.name);
  if (exercise == nullptr) {
    throw UsageError("no exercise is left to start; `forkjoin list` shows them all");
  }
  const Paths copied = start_exercise(context.workspace(), *exercise);
  const fs::path copy = copy_path(context.workspace(), *exercise);
  write_copy_database(context.machine(), *exercise, copy);
  record_current(context.workspace(), exercise->id);
  fmt::print("{}: {}\n\n", style_for_output().strong(exercise->id), exercise->manifest.title);
  fmt::print("  Task:      {}\n", display_path(exercise->task()));
  for (const fs::path& file : contract_files(*exercise)) {
    fmt::print("  Contract:  {}\n", display_path(file));
  }
  for (const fs::path& file : copy_paths(context.workspace(), *exercise)) {
    fmt::print("  Edit:      {}{}\n", display_path(file),
               std::ranges::count(copied, file) > 0 ? "" : " (yours, left as it is)");
  }
  fmt::print("  Grade:     {} check {}\n", command_name(), exercise->id);
  fmt::print("  On save:   {} watch {}\n", command_name(), exercise->id);
  return 0;
}

}  // namespace forkjoin
