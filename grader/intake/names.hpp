// What a file's name says: which exercise it is for, or that it is clutter.
#pragma once

#include <cstdint>

#include "assignment/assignment.hpp"
#include "support/digest.hpp"

namespace forkjoin {

struct NameFit {
  const Exercise* exercise = nullptr;  // Null if the name fits none.
  bool is_renamed = false;             // It has words of the student's own, as in amdahl_irwin.cpp.
  int copy = 0;                        // 2 for "amdahl (2).cpp".
  bool is_generic = false;  // Such as main.c, which a program for any exercise might be called.
};

// Of the exercises whose main file it could be, the one with the longest id.
NameFit fit_name(const std::string& path, const Assignment& assignment);

// Whether a run of the words in `name` spells those in `wanted`, in any letter case.
bool has_words_of(const std::string& name, const std::string& wanted);

// A source file or a header, also with the marks of a copy or Notepad's ".txt".
bool is_code_name(const std::string& name);

// What comes with a clone of the course or of a handout, but for the stubs.
bool is_course_file(const std::string& path);

// C++, C or CUDA. Nothing for a header, or a file that is not code.
std::optional<Language> language_in_name(const std::string& path);

// Whether the file has C where the exercise takes none or the reverse, or the same for a header.
bool is_other_shape(const std::string& path, const Exercise& exercise);

// If the file is `name` with at most another letter case and the marks of a copy: 2 for
// "Pool (2).hpp" or "pool-2.hpp", and 0 without a number.
std::optional<int> copy_number(const std::string& path, const std::string& name);

// Whether the exercise lists it or gives it, other than as the main file.
bool is_known_part(const std::string& path, const Exercise& exercise);

// The exercise that the innermost such folder in the path is named after, or null.
const Exercise* exercise_of_folder(const std::string& path, const std::vector<Exercise>& course);

// Whether a student could have meant the file as an answer, even if it cannot be graded as named.
bool may_be_answer(const std::string& path, const Assignment& assignment);

// Whether it is code that an assigned answer could include or be linked with.
bool may_be_companion(const std::string& path, const Assignment& assignment);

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
