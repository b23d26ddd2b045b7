// The speed check where there is no GPU.
#pragma once

#include "backends/estimate/call_time.hpp"
#include "checks/check_run.hpp"

namespace forkjoin {

// Of the reference's time over the answer's. The interval is the model's measured error.
Estimate estimated_ratio(const CallTime& answer, const CallTime& reference);

CheckResult estimate_speed(CheckRun& run);

}  // namespace forkjoin
