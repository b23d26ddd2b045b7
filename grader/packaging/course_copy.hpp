// Copies a part of the course, with a grader that builds there.
#pragma once

#include "assignment/assignment.hpp"

namespace forkjoin {

// Copies the file, or all that is in the folder, but nothing hidden, built or in `leave_out`.
// A copy can be changed, and is executable if its original is.
void copy_tree(const fs::path& from, const fs::path& to, const Paths& leave_out = {});

// The launcher and what it builds, without the grader's tests or any answer to anything.
void copy_grader(const fs::path& sources, const fs::path& root);

// Its folder in exercises/, with the assignment's points, and its marks or practice targets.
// Returns the copy.
Exercise copy_exercise(const Exercise& exercise, const fs::path& root, const Paths& leave_out = {});

}  // namespace forkjoin
