// Holds a run of tests to the list of them, which comes from a program with no student code in it.
#pragma once

#include "checks/program_run.hpp"
#include "toolchain/builder.hpp"

namespace forkjoin {

// As run_program. It is a fault if the run ends well without having run exactly the tests that the
// launch selects. Throws if the tests cannot be listed.
ProgramRun run_tests(const CheckContext& context, const BuildArtifact& program,
                     const Launch& unrestricted);

// The launch, for only those of its tests that the context selects. run_tests does this itself.
Launch restrict_to_selection(Launch launch, const TestSelection& selection);

// "Suite.Name" for each test in the program's file of tests. Throws if they cannot be listed.
Strings list_all_tests(const CheckContext& context, const BuildArtifact& program);

// Whether a filter in GoogleTest's syntax, such as "A.*:B.*-A.Slow", selects the test "Suite.Name".
bool filter_selects(std::string_view filter, const std::string& test);

}  // namespace forkjoin
