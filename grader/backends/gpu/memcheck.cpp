#include "backends/gpu/memcheck.hpp"

#include "checks/test_list.hpp"

#include "checks/own_code.hpp"
#include "support/alignment.hpp"

namespace forkjoin {

MemcheckReport parse_memcheck_report(std::string_view output, const Answer& answer) {
  const std::string_view error = before(after(output, "========= Invalid __"), "Saved host");
  if (error.empty()) {
    return {.has_worked = contains(output, "========= ERROR SUMMARY: 0 errors") &&
                          !contains(output, "========= Error")};
  }
  const std::string_view headline = before(error, "\n");
  const std::string_view who = before(after(error, " by thread "), "\n");
  Finding finding{.verdict = Verdict::memory_error,
                  .message = excerpt("compute-sanitizer finds an invalid " +
                                         replace_all(std::string(headline), "__", ""),
                                     200),
                  .advice = "Check each index against the size, for large inputs too."};
  if (contains(error, " is misaligned")) {
    finding.message += ", whose address is misaligned";
    finding.advice = gpu_alignment_advice;
    finding.cause = Cause::misaligned;
  }
  if (auto place = place_in(error, answer)) {
    place->note = excerpt("thread " + std::string(who), 100);
    finding.places = {*place};
  }
  return {.has_worked = true, .finding = finding};
}

void add_memcheck(const CheckContext& context, const fs::path& program, CheckResult& tests) {
  const Launch launch = {.arguments = {program, "--gtest_filter=" + ordinary_tests()},
                         // The harness's guard bands would hide a stray access from it.
                         .environment = {"FORKJOIN_NO_GUARDS=1"},
                         .starter = {context.machine.tools().compute_sanitizer, "--tool=memcheck",
                                     "--report-api-errors=no", "--print-limit=1",
                                     "--show-backtrace=device", "--target-processes=all"},
                         .test_filter = ordinary_tests()};
  const ProgramRun run = run_program(context, restrict_to_selection(launch, context.selection));
  MemcheckReport report = parse_memcheck_report(run.outcome.output, context.answer);
  if (report.finding) {
    report.finding->test = run.transcript.last_test.test;
    report.finding->facts = run.transcript.last_test.facts;
    tests = concluded(Check::tests, {*report.finding});
  } else {
    tests.summary += report.has_worked ? ", also under compute-sanitizer"
                                       : "; compute-sanitizer gave no result here";
  }
  tests.log += excerpt(run.outcome.output + run.outcome.errors, 8000);
}

}  // namespace forkjoin
