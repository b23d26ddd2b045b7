// Makes the repository that students start an assignment from.
#pragma once

#include "assignment/assignment.hpp"

namespace forkjoin {

// The stubs that have the code of their references. In an exercise of several files that may be
// meant, as for a header that students are free to change.
Paths solved_stubs(const Assignment& assignment);

// `sources` is the folder of Forkjoin's own, and `course` has the lessons. Throws UsageError if
// `folder` holds anything. Returns the files in the exercises' folders that were left out.
Paths make_handout(const Assignment& assignment, const fs::path& sources, const fs::path& course,
                   const fs::path& folder);

}  // namespace forkjoin
