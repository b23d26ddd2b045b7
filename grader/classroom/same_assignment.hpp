// Keeps a run on a part of the class from changing the marks of the rest.
#pragma once

#include "intake/submissions.hpp"

namespace forkjoin {

// Throws UsageError if the folder has students who are not in this download, and whose marks are
// for another assignment. `has_file` says whether this run's is from an assignment file.
void require_same_assignment(const fs::path& results, const Assignment& assignment, bool has_file,
                             const Submissions& work);

}  // namespace forkjoin
