// What watch mode shows, and how that becomes the rows of a screen.
#pragma once

#include "study/live_run.hpp"
#include "study/pages.hpp"
#include "study/progress.hpp"
#include "study/screen.hpp"
#include "study/watch.hpp"

namespace forkjoin {

enum class WatchPage : std::uint8_t { feedback, task, hints, solution, profile, list, help };

struct WatchView {
  const Exercise* exercise = nullptr;
  Progress progress;
  std::string stub_note;
  bool is_missing = false;
  RunSoFar so_far;  // Shown until there is a result.
  std::optional<Result> result;
  std::string profile;  // Its screen, or what is being done, or why there is none.

  WatchPage page = WatchPage::feedback;
  bool verbose = false;
  std::size_t selected = 0;  // In the list of exercises.
  std::size_t hints = 0;
  std::string diff;
  std::string notice;

  Style style = {.colour = style_for_output().colour, .has_keys = true};
  Size size;
  std::size_t height = 1;  // Of the body.
  std::size_t top = 0;     // The first row of the body that is shown.
  std::size_t left = 0;    // The first column of its preformatted lines.

  std::size_t prose_columns() const { return std::min(size.columns, page_columns); }
};

// Also fits the view's size and scroll position to the screen.
Strings draw_watch(const WatchContext& context, WatchView& view, Size size);

}  // namespace forkjoin
