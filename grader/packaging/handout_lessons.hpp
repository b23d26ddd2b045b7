// The lessons and the pages of the manual that a handout has.
#pragma once

#include "assignment/assignment.hpp"

namespace forkjoin {

// Their passages on speed describe practice targets, and they list no assigned solution.
void copy_lessons_and_manual(const Assignment& assignment, const fs::path& sources,
                             const fs::path& course, const fs::path& root);

}  // namespace forkjoin
