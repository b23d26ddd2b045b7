// Runs a whole program on one case, and judges its output and its exit code.
#pragma once

#include "checks/program_case.hpp"
#include "checks/program_run.hpp"

namespace forkjoin {

ProgramRun run_case(const CheckContext& context, Launch launch, const ProgramCase& described);

bool went_well(const ProgramRun& run);

// Adds the test and the case to all that a run found.
void name_the_case(ProgramRun& run, const ProgramTest& test, const ProgramCase& described);

// The numbers in the first record of that kind; none if there is no such record.
std::vector<double> numbers_in(const std::vector<Strings>& records, std::string_view kind);

}  // namespace forkjoin
