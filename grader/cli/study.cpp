#include "cli/study.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/command_name.hpp"
#include "report/layout.hpp"
#include "study/editor.hpp"
#include "study/workspace.hpp"

namespace forkjoin {

std::string migrate_renamed_exercises(Context& context) {
  const Strings notes = follow_renames(context.workspace(), context.exercises());
  for (const Exercise& exercise : context.exercises()) {
    const fs::path copy = copy_path(context.workspace(), exercise);
    if (!notes.empty() && fs::exists(copy)) {
      write_copy_database(context.machine(), exercise, copy);
    }
  }
  return notes.empty() ? "" : join(notes, " ") + " ";
}

Progress open_workspace(Context& context) {
  if (const std::string note = migrate_renamed_exercises(context); !note.empty()) {
    fmt::print(stderr, "{}\n\n", wrap(trim(note), 0));
  }
  return load_progress(context.workspace());
}

const Exercise* exercise_to_do(Context& context) {
  return next_exercise(context.exercises(), load_progress(context.workspace()),
                       load_current(context.workspace()));
}

const Exercise& resolve_exercise(Context& context, const std::string& name) {
  const std::vector<Exercise>& all = context.exercises();
  const std::vector<Exercise> choice = name.empty() ? all : select_exercises(all, {name});
  const Progress progress = open_workspace(context);
  const auto current = std::ranges::find(all, load_current(context.workspace()), &Exercise::id);
  if (name.empty() && current != all.end()) {
    return *current;
  }
  const Exercise* next = next_exercise(choice, progress);
  return *std::ranges::find(all, (next != nullptr ? *next : choice.at(0)).id, &Exercise::id);
}

void print_what_comes_next(Context& context, const Exercise* next) {
  const std::size_t done = count_done(context.exercises(), load_progress(context.workspace()));
  fmt::print("\nProgress: {} of {} done.", done, context.exercises().size());
  if (next == nullptr) {
    const bool all_done = done == context.exercises().size();
    fmt::print("{}\n", all_done ? " That is all of them."
                                : " The rest need a check that gave no result here.");
  } else if (const fs::path copy = copy_path(context.workspace(), *next); fs::exists(copy)) {
    fmt::print(" Next: edit {}\nand run {} check {}\n", display_path(copy), command_name(),
               next->id);
  } else {
    fmt::print(" Next: {} start {}\n", command_name(), next->id);
  }
}

}  // namespace forkjoin
