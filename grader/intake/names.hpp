// What a file's name says: which exercise it is for, or that it is clutter.
#pragma once

#include <cstdint>

#include "course/course.hpp"
#include "support/digest.hpp"

namespace forkjoin {

struct NameFit {
  const Exercise* exercise = nullptr;  // Null if the name fits none.
  bool is_renamed = false;             // It has words of the student's own, as in amdahl_irwin.cpp.
  int copy = 0;                        // 2 for "amdahl (2).cpp".
};

// Of the exercises that the file could be named after, the one with the longest id.
NameFit fit_name(const std::string& path, const std::vector<Exercise>& course);

// C++ or CUDA.
bool is_source_name(std::string_view file_name);

// Whether a student could have meant the file as an answer, even if it cannot be graded as named.
bool may_be_answer(const std::string& path, const std::vector<Exercise>& course);

// Whether a file that cannot be graded may still have the code in it, as amdahl.cpp.gz may.
bool may_hold_answer(const std::string& path, const std::vector<Exercise>& course);

// The exercise that a file of any kind is named after, or null.
const Exercise* exercise_named_in(const std::string& path, const std::vector<Exercise>& course);

// A name that students give to the folders of their own work, such as "src" or, as a version,
// "old".
bool is_part_of_work(const std::string& name, bool may_be_version,
                     const std::vector<Exercise>& course);

bool is_hidden(std::string_view name);

// A folder or file that editors, archivers, builds and git leave behind.
bool is_clutter(std::string_view name);

// Whether the path runs through TOP/CHAPTER/ID/, as in a copy of the whole course.
bool is_in_course(const std::string& path, const std::string& top, const Exercise& exercise);

// For a file of the grader's own about that student. Different ids give different names.
std::string safe_file_name(const std::string& id, Hash hash = Hash::xxh3);

}  // namespace forkjoin
