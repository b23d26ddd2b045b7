// Watch mode: grades one exercise whenever it is saved, and answers to single keys.
#pragma once

#include "grading/grade.hpp"

namespace forkjoin {

struct WatchContext {
  const Machine& machine;
  const std::vector<Exercise>& exercises;
  fs::path workspace;
  std::function<GradeOptions()> options;  // For each run.
  std::string greeting;                   // Shown until the first key or save.
};

// Returns when the student quits. Needs has_screen().
void watch_exercises(const WatchContext& context, const Exercise& first);

}  // namespace forkjoin
