// Runs an answer that is a whole program on the cases of its tests, or of its benchmark.
#pragma once

#include "checks/program_case.hpp"
#include "checks/program_run.hpp"

namespace forkjoin {

// What the run of a function's tests would give. `launch` is one for such a run, of the answer.
// Each of these throws if the exercise cannot describe its cases.
ProgramRun run_cases(const CheckContext& context, const fs::path& tests_object,
                     const Launch& launch);

// The same for a benchmark: the times are those of whole runs, from outside.
ProgramRun time_case(const CheckContext& context, const Launch& launch);

// The case at `point`, among the tests that `launch` selects, or else their first. Completes
// `point`.
ProgramCase find_case(const CheckContext& context, const Launch& launch, TestPoint& point);

}  // namespace forkjoin
