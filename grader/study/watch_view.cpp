#include "study/watch_view.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/layout.hpp"
#include "report/terminal.hpp"
#include "study/frame.hpp"
#include "study/workspace.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

constexpr const char* key_help = R"(
  t   the task, and the contract of what you are to write
  h   the hints so far; press it again for one more
  r   grade again, with new inputs
  v   all findings and the tools' raw output, or not
  e   open your file in $VISUAL or $EDITOR
  d   run the failing test in gdb
  p   profile your answer: where its time goes, and why
  P   the same, with the reference's code and assembly on the page
  s   the walk-through, and how your file differs from the reference
  x   start again from the stub; your file is kept as a backup
  n   the next exercise that is not done
  l   all exercises, to choose one
  q   quit

  Scroll with the arrows, j and k, Space and b, Page Up and Down, Home and End.
  Left and Right show the rest of a wide diagram or listing.
  Esc goes back to the feedback, as does saving your file.
)";

std::string feedback_text(const WatchView& view) {
  std::string text =
      view.stub_note.empty() ? "" : "  " + wrap("Note: " + view.stub_note, 2) + "\n\n";
  if (view.result) {
    // The head names the file.
    text += after(format_result(*view.result, view.style, view.verbose), "\n");
    if (view.result->verdict == Verdict::passed) {
      text += fmt::format("\nDone! Press n for the next exercise{}.\n",
                          has_solution(*view.exercise) ? ", or s for the walk-through" : "");
    }
    return replace_all(text, "\n\n\n", "\n\n");
  }
  if (view.is_missing) {
    return text + "\n  Your file is not there. Save it again, or press x for a fresh stub.\n";
  }
  text += "\n";
  for (const CheckResult& check : view.so_far.checks) {
    const bool is_routine = check.check == Check::rules && check.status != Status::failed;
    text += is_routine || check.is_blocked() ? "" : format_check_line(check, view.style);
  }
  return text + view.style.faint("  · " + view.so_far.activity + " ...");
}

// Scrolls to the selected exercise.
Strings list_rows(const WatchContext& context, WatchView& view) {
  Strings rows;
  std::string chapter;
  for (const Exercise& exercise : context.exercises) {
    const std::size_t first = rows.size();
    if (std::exchange(chapter, exercise.chapter) != exercise.chapter) {
      rows.push_back(view.style.strong(chapter));
    }
    const bool is_selected = &exercise == &context.exercises[view.selected];
    const std::string line =
        list_line(context.workspace, exercise, view.progress, is_selected ? Style() : view.style);
    rows.push_back(is_selected ? view.style.paint("7", "> " + line) : "  " + line);
    if (is_selected) {
      view.top = std::max(std::min(view.top, first) + view.height, rows.size()) - view.height;
    }
  }
  return rows;
}

std::string page_text(const WatchView& view) {
  switch (view.page) {
    case WatchPage::task:
      return task_page(*view.exercise, view.style, view.prose_columns());
    case WatchPage::hints:
      return hints_page(*view.exercise, view.hints, view.style, view.prose_columns());
    case WatchPage::solution:
      return walk_through(*view.exercise, view.style, view.prose_columns()) + view.diff;
    case WatchPage::profile:
      return view.profile;
    case WatchPage::help:
      return key_help;
    default:
      return feedback_text(view);
  }
}

std::string key_summary(const WatchView& view) {
  if (view.page == WatchPage::list) {
    return "↑↓ choose  Enter open  Esc back  q quit";
  }
  return view.page == WatchPage::feedback
             ? "t task  h hint  n next  l list  d debug  p profile  s solution  r rerun  ? keys  q "
               "quit"
             : "Esc back  ↑↓ scroll  t task  h hint  n next  l list  ? keys  q quit";
}

std::string status_text(const WatchView& view) {
  if (view.result) {
    return format_verdict(view.result->verdict, view.style);
  }
  return view.is_missing ? "no file" : "grading ...";
}

}  // namespace

Strings draw_watch(const WatchContext& context, WatchView& view, Size size) {
  const Exercise& exercise = *view.exercise;
  Strings others = exercise.files();
  others.erase(others.begin());
  const std::string file = printable(
      listed_in_words(Strings{display_path(copy_path(context.workspace, exercise))} + others));
  Frame frame{
      .head = fmt::format("{}: {}\nEdit {}. Each save is graded.", view.style.strong(exercise.id),
                          exercise.manifest.title, view.style.strong(file)),
      .notice = view.notice,
      .status = status_text(view),
      .done = count_done(context.exercises, view.progress),
      .exercises = context.exercises.size(),
      .keys = key_summary(view)};
  view.size = size;
  view.height = body_height(frame, size);
  if (view.page == WatchPage::list) {
    frame.body = list_rows(context, view);
  } else {
    const std::string text = page_text(view);
    const std::size_t beyond = std::max(preformatted_columns(text), size.columns) - size.columns;
    view.left = std::min(view.left, beyond);
    frame.body = fold_text(text, size.columns, view.left);
    frame.is_cut = beyond > 0;
  }
  view.top = std::min(view.top, frame.body.size() - std::min(frame.body.size(), view.height));
  return draw_frame(frame, view.top, size, view.style);
}

}  // namespace forkjoin
