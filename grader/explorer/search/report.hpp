// The records that tell the grader of an execution. docs/architecture.md lists them.
#pragma once

#include <string>
#include <vector>

namespace forkjoin::explorer {

// Of the current one, which has ended: its steps if it was traced, and its failure if it has one.
std::vector<std::vector<std::string>> report_execution(const std::string& schedule);

}  // namespace forkjoin::explorer
