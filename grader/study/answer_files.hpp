// Which files on disk make up an answer.
#pragma once

#include "course/course.hpp"

namespace forkjoin {

// The names of the files of the answer with this main file. If it is incomplete or too large, those
// that the exercise lists.
Strings answer_file_names(const Exercise& exercise, const fs::path& main_file);

// The exercise that a file of an answer, or its folder, is for; null unless the names tell.
const Exercise* exercise_of_path(const std::vector<Exercise>& exercises, const fs::path& path);

// The main file of the answer that `path` is the folder of, or another file of. Otherwise `path`.
fs::path main_file_for(const Exercise& exercise, const fs::path& path);

}  // namespace forkjoin
