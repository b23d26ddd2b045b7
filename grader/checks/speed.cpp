// The speed check: the answer's benchmark is timed against the reference's.
#include "checks/benchmarks.hpp"
#include "checks/check_run.hpp"
#include "checks/diagnostics.hpp"
#include "checks/vectorisation.hpp"

namespace forkjoin {

CheckResult check_speed(CheckRun& run) {
  const CheckContext& context = run.context;
  const fs::path& reference = run.programs.reference_benchmark();
  const BuildArtifact& program = run.programs.benchmark();
  if (!program.made()) {
    CheckResult failure = explain_build(program.outcome, context.exercise, context.answer);
    failure.check = Check::speed;
    return failure;
  }
  SpeedResult timed = time_against_reference(context, program.file, reference, [&] {
    run.on_progress("waiting for another grader to finish timing");
  });
  run.measurements.speed = timed.speed;
  if (timed.check.verdict == Verdict::too_slow && context.exercise.manifest.simd) {
    run.on_progress("asking the compiler about your loops");
    explain_vectorisation(timed.check.findings.at(0), run.programs.builder().optimisation_records(),
                          context.answer);
  }
  return timed.check;
}

}  // namespace forkjoin
