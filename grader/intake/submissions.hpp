// A class's work: this download's and the earlier ones', matched with the roster and held to the
// late policy.
#pragma once

#include "intake/submission.hpp"
#include "toolchain/machine.hpp"

namespace forkjoin {

struct Submissions {
  std::vector<Submission> students;  // By id.
  Strings warnings;                  // For the instructor.
  Platform platform = Platform::none;
  Roster roster;
  std::time_t exported = 0;  // When the roster or the download was saved, whichever is later.
  std::vector<Delivery> deliveries;  // For the results folder to remember.
};

// Throws UsageError for a doubt about the whole class. It reads the folder `results`, and changes
// nothing there.
Submissions read_submissions(const Machine& machine, const fs::path& path,
                             const Assignment& assignment, const fs::path& results);

// One student's folder as it stands, with one answer at most for each exercise, and no holds.
Submission read_submission(const Machine& machine, const fs::path& folder,
                           const Assignment& assignment);

}  // namespace forkjoin
