// Explains what the compiler and the linker said.
#pragma once

#include "checks/finding.hpp"
#include "course/answer.hpp"
#include "sandbox/command.hpp"

namespace forkjoin {

// `outcome` is the compiler's or the linker's. On success the findings are the warnings.
CheckResult explain_build(const Outcome& outcome, const Exercise& exercise, const Answer& answer);

}  // namespace forkjoin
