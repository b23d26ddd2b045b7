// Tells a failure of one of the grader's tools from a fault of the answer.
#pragma once

#include "checks/finding.hpp"
#include "course/answer.hpp"
#include "sandbox/command.hpp"

namespace forkjoin {

// Inconclusive, and marked as a tool's fault. `what` is a clause, such as "the compiler crashed".
Finding tool_fault(const std::string& what);

// For a compiler or a linker that crashed before it had found an error.
std::optional<Finding> find_compiler_crash(const Outcome& outcome);

// For a run that ended inside a sanitizer, libomp, Archer or the simulator. `errors` is all that
// the program wrote to standard error.
std::optional<Finding> find_runtime_failure(std::string_view errors, const Answer& answer);

}  // namespace forkjoin
