// Gets the cases of a whole program from its tests or its benchmark.
#pragma once

#include "checks/program_case.hpp"
#include "checks/program_run.hpp"

namespace forkjoin {

// The tests that `launch` selects, and their cases. `object` is the file `source`, compiled. Throws
// if that program fails.
std::vector<ProgramTest> describe_cases(const CheckContext& context, const fs::path& object,
                                        const fs::path& source, const Launch& launch);

}  // namespace forkjoin
