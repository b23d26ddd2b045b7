// Measures how a whole program shares its work, and what its messages cost.
#pragma once

#include "checks/program_case.hpp"
#include "checks/program_run.hpp"

namespace forkjoin {

// As run_case. A case in the suite Parallelism or Budget is measured too.
ProgramRun check_case(const CheckContext& context, const Launch& launch, const ProgramTest& test,
                      const ProgramCase& described);

}  // namespace forkjoin
