// An exercise's README.md, taken apart into the task and its folded hints.
#pragma once

#include "course/course.hpp"

namespace forkjoin {

struct Hint {
  std::string title;  // "a nudge", from "Hint 1: a nudge".
  std::string text;
};

// The texts are Markdown.
struct Task {
  std::string text;
  std::vector<Hint> hints;
};

Task parse_task(std::string_view markdown);

// The page without its folded hints, and without a section whose heading starts with "Hint".
std::string without_hints(std::string_view markdown);

// Empty if there is no such page.
Task read_task(const Exercise& exercise);

}  // namespace forkjoin
