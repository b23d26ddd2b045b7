// Concludes the speed check in a handout, where a practice target replaces the pass mark.
#pragma once

#include "checks/context.hpp"
#include "checks/finding.hpp"
#include "checks/measurements.hpp"

namespace forkjoin {

// The processor or the GPU that this exercise is timed on here.
std::string timing_hardware(const CheckContext& context);

// The ratio in `speed` is the speed-up over the stub. `hardware` is what that is for.
CheckResult conclude_practice(const Speed& speed, const PracticeTarget& target,
                              const std::string& hardware, bool threads_shared_a_core = false);

// For a target that is a time, because the stub cannot be timed. Only the answer's time in `speed`
// counts, and only on the target's own hardware. A measured time never fails the check.
CheckResult conclude_practice_time(const Speed& speed, const PracticeTarget& target,
                                   const std::string& hardware);

CheckResult without_practice_target();

}  // namespace forkjoin
