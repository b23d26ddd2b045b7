// Runs of test.cpp, from which the back ends put their checks together.
#pragma once

#include "checks/program_run.hpp"
#include "toolchain/artifact.hpp"

namespace forkjoin {

// A check that runs a suite of its own, and what a failed test of that suite means.
struct Suite {
  Check check = Check::tests;
  Verdict failure = Verdict::wrong_answer;
  std::string complaint;
};

// For an answer that has passed the tests in time. The race detector slows each lock and barrier
// down, and the parallelism check repeats a large call: neither is the answer's doing.
CheckContext with_more_time(CheckContext context);

Launch test_launch(const fs::path& program, const std::string& filter);

// Under AddressSanitizer and UndefinedBehaviorSanitizer.
ProgramRun run_checked(const CheckContext& context, const BuildArtifact& program,
                       const std::string& filter);

// A failed test is a `failure`; `summary` describes the run whichever way it went.
CheckResult conclude_run(Check check, const ProgramRun& run, Verdict failure, std::string summary);
CheckResult conclude_tests(const ProgramRun& run);

// The ordinary tests under the sanitizers and, if they pass, fully optimised too. `difference`
// says what else is special about that second run.
CheckResult test_checked_and_optimised(const CheckContext& context, const BuildArtifact& checked,
                                       const BuildArtifact& optimised,
                                       const std::string& difference = "");

CheckResult test_without_sanitizers(const CheckContext& context, const BuildArtifact& program);

CheckResult check_suite(const CheckContext& context, const BuildArtifact& program,
                        const Suite& suite);

}  // namespace forkjoin
