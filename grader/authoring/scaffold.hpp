// Makes the folders of a new exercise from the templates beside this file.
#pragma once

#include "authoring/sample_kinds.hpp"
#include "backends/models.hpp"
#include "course/course.hpp"

namespace forkjoin {

struct NewExercise {
  std::string id;
  std::string chapter;
  std::string model;  // If it is empty, the first for which there is a sample.
  bool timed = false;
  std::string shape = "function";
  std::string language = "cpp";
};

// The result is a small working exercise. Returns its files. Throws UsageError rather than
// overwrite anything.
Paths create_exercise(const Machine& machine, const fs::path& course, const NewExercise& request);

}  // namespace forkjoin
