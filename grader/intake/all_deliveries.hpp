// Joins a download with the deliveries that the results folder remembers.
#pragma once

#include "intake/delivery.hpp"
#include "toolchain/machine.hpp"

namespace forkjoin {

// This download's deliveries, and then the earlier ones. Throws UsageError if the download cannot
// be read, or is of another assignment.
std::vector<Delivery> all_deliveries(const Machine& machine, const fs::path& path,
                                     const Assignment& assignment, const fs::path& results,
                                     const Roster& list, Strings& warnings);

}  // namespace forkjoin
