// Sorts a folder or an archive of a class's work, or of one student's, by who handed it in.
#pragma once

#include "intake/layout.hpp"
#include "toolchain/machine.hpp"

namespace forkjoin {

struct Download {
  std::vector<Delivery> deliveries;
  Strings strays;  // Files that belong to nobody, and that cannot be answers.
};

// `leave_out` is the folder of the results, which may lie among the submissions.
// Throws UsageError if the download as a whole cannot be read, or is over its limits.
Download read_download(const Machine& machine, const fs::path& path, const Assignment& assignment,
                       const IsStudent& is_student, const fs::path& leave_out);

}  // namespace forkjoin
