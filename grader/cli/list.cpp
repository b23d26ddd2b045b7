// The command `list`: the exercises, and the student's progress.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/study.hpp"
#include "report/json.hpp"
#include "report/layout.hpp"
#include "study/pages.hpp"
#include "study/workspace.hpp"

namespace forkjoin {
namespace {

void list_as_json(const std::vector<Exercise>& exercises, const Progress& progress) {
  Json entries = Json::array();
  for (const Exercise& exercise : exercises) {
    entries.push_back({{"id", exercise.id},
                       {"chapter", exercise.chapter},
                       {"model", exercise.manifest.model},
                       {"timed", exercise.manifest.has(Check::speed)},
                       {"done", is_done(progress, exercise.id)},
                       {"title", exercise.manifest.title},
                       {"optional", exercise.manifest.optional}});
  }
  fmt::print("{}", to_text({{"schema", json_schema}, {"exercises", entries}}));
}

}  // namespace

int list(Context& context, const FormatArguments& arguments) {
  const Progress progress = open_workspace(context);
  if (arguments.json) {
    list_as_json(context.exercises(), progress);
    return 0;
  }
  const Style style = style_for_output();
  std::string chapter;
  for (const Exercise& exercise : context.exercises()) {
    if (std::exchange(chapter, exercise.chapter) != exercise.chapter) {
      fmt::print("{}\n", style.strong(chapter));
    }
    fmt::print("  {}\n", list_line(context.workspace(), exercise, progress, style));
  }
  fmt::print("\n{} of {} done\n", count_done(context.exercises(), progress),
             context.exercises().size());
  for (const fs::path& copy : stray_copies(context.workspace(), context.exercises())) {
    fmt::print("\n{}\n", wrap(fmt::format("{} is for an exercise that this course does not have. "
                                          "It is left as it is.",
                                          display_path(copy)),
                              0));
  }
  return 0;
}

}  // namespace forkjoin
