// Makes the repository that students start an assignment from.
#pragma once

#include "assignment/assignment.hpp"

namespace forkjoin {

// The stubs that have the code of their references. In an exercise of several files that may be
// meant, as for a header that students are free to change.
Paths solved_stubs(const Assignment& assignment);

// Throws UsageError if `folder` holds anything, git is missing, or a stub is the solution.
void require_handout_possible(const Assignment& assignment, const fs::path& folder);

// `sources` is the folder of Forkjoin's own, and `course` has the lessons. The manifests of timed
// exercises must have their practice targets. With no exercises, a handout has only its front page.
// Returns the files in the exercises' folders that were left out.
Paths make_handout(const Assignment& assignment, const fs::path& sources, const fs::path& course,
                   const fs::path& folder);

}  // namespace forkjoin
