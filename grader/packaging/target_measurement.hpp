// Turns an assignment's pass marks into the practice targets of its handout.
#pragma once

#include "assignment/assignment.hpp"
#include "toolchain/machine.hpp"

namespace forkjoin {

struct MeasuredTargets {
  std::vector<PracticeTarget> targets;
  Strings warnings;  // For the instructor: what could not be measured, and why.
};

// The target that needs no timing, if the exercise has one.
std::vector<PracticeTarget> untimed_targets(const Assignment& assignment, const Exercise& exercise);

// Times the stub against the reference. Where that fails, it gives `untimed_targets`.
MeasuredTargets measure_targets(const Machine& machine, const Assignment& assignment,
                                const Exercise& exercise);

}  // namespace forkjoin
