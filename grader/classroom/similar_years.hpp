// Reads earlier years' answers, from folders of results or from downloads.
#pragma once

#include <map>

#include "assignment/assignment.hpp"
#include "similarity/document.hpp"
#include "toolchain/machine.hpp"

namespace forkjoin {

struct EarlierYears {
  std::map<std::string, std::vector<similarity::Document>> answers;  // By exercise.
  Strings warnings;
};

// The folders under `earlier` in the assignment. `results` is the folder of this run.
// Throws UsageError if one is neither a folder of results nor a folder of submissions.
EarlierYears read_earlier_years(const Machine& machine, const Assignment& assignment,
                                const fs::path& results);

}  // namespace forkjoin
