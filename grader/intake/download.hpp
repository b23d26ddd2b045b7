// Sorts a folder or an archive of a whole class's work by student.
#pragma once

#include "intake/collector.hpp"

namespace forkjoin {

struct Delivery {
  std::string id;
  std::string name;
  Collector files;
  fs::path clone;               // If it is a git repository.
  bool shows_lateness = false;  // In the names of its files.
};

struct Download {
  std::map<std::string, Delivery> students;  // By id.
  Strings strays;                            // Files that belong to nobody.
};

// `leave_out` is the folder of the results, which may lie among the submissions.
// Throws UsageError if the download as a whole cannot be read, or is over its limits.
Download read_download(const fs::path& path, const std::vector<Exercise>& exercises,
                       const fs::path& leave_out);

}  // namespace forkjoin
