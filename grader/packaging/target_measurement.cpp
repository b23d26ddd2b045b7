// An answer passes at `pass_mark` times the reference's speed. If the reference is S times as fast
// as the stub, that is `pass_mark` * S times the stub's speed, which a handout can check without
// the reference. S depends on the number of cores, so threads are timed on 2, 4, 8, ... of them,
// and a student's check uses the largest of those counts that their machine has. A GPU exercise
// also gets the simulator's estimate, for students without a GPU. A stub that is wrong has no
// meaningful speed, so the target is then the time of one call.
#include "packaging/target_measurement.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backends/models.hpp"
#include "checks/benchmarks.hpp"
#include "checks/check_run.hpp"
#include "checks/speed_practice.hpp"
#include "course/practice_target.hpp"

namespace forkjoin {
namespace {

// The benchmarks' inputs hardly affect their times, and one seed makes an estimate repeatable.
constexpr std::uint64_t target_seed = 1;

// high / low: a speed-up is known well enough for practice.
constexpr double target_precision = 1.15;

Programs programs_of_stub(const Machine& machine, const Model& model, const Exercise& exercise) {
  const bool is_wrong = earns_nothing(exercise.manifest.stub);
  return {machine, model, exercise,
          read_answer(exercise, is_wrong ? exercise.reference() : exercise.stub())};
}

// `speed` is the stub's, against the reference. Throws if it cannot separate the two.
PracticeTarget target_from(const Speed& speed, const Manifest& manifest, PracticeTarget target) {
  const Comparison& times = speed.comparison;
  target.seconds = times.reference_seconds / manifest.speed.pass_mark;
  if (earns_nothing(manifest.stub)) {
    return target;
  }
  const double reference_speedup = 1 / times.ratio.median;
  target.speedup = manifest.speed.pass_mark * reference_speedup;
  if (manifest.stub == Verdict::too_slow && target.speedup < least_clear_speedup) {
    throw std::runtime_error(fmt::format(
        "the reference is {} the stub, so at a pass mark of {:g} the stub would pass, or "
        "nearly",
        format_speedup(reference_speedup), manifest.speed.pass_mark));
  }
  return target;
}

std::string reason_without_speed(const CheckResult& check) {
  return check.summary.empty() ? "the timing gave no result" : check.summary;
}

// This and the next throw the reason if there is no target.
PracticeTarget measure_target(Programs& stub, int cores) {
  const CheckContext usual = stub.context({}, target_seed);
  Exercise exercise = usual.exercise;
  exercise.manifest.speed.most_cores = cores;
  const CheckContext context{usual.machine, usual.model, exercise, usual.answer, {}, target_seed};
  const fs::path& reference = stub.reference_benchmark();
  if (!stub.benchmark().made()) {
    throw std::runtime_error("the stub's benchmark does not build");
  }
  const SpeedResult timed = time_against_reference(
      context, stub.benchmark().file, reference, [] {},
      [](const Estimate& ratio) { return ratio.high <= target_precision * ratio.low; });
  if (!timed.speed) {
    throw std::runtime_error(reason_without_speed(timed.check));
  }
  return target_from(*timed.speed, exercise.manifest,
                     {.source = TargetSource::measured,
                      .cores = usual.model.timed_on_all_cores ? cores : 0,
                      .machine = timing_hardware(context)});
}

PracticeTarget estimate_target(const Machine& machine, const Exercise& exercise) {
  const Model model = resolve_model(exercise.manifest, machine, DeviceChoice::simulator);
  if (model.estimate_speed == nullptr) {
    throw std::runtime_error(machine.tools().nvcc.empty()
                                 ? "the estimate needs nvcc; run `forkjoin doctor --get-nvcc`"
                                 : "the simulator cannot run this exercise");
  }
  Programs stub = programs_of_stub(machine, model, exercise);
  Measurements measurements;
  Memo<ProgramRun> shared_run;
  CheckRun run{.context = stub.context(target_seed),
               .programs = stub,
               .measurements = measurements,
               .on_progress = [](const std::string&) {},
               .shared_run = shared_run};
  const CheckResult check = model.estimate_speed(run);
  if (!measurements.speed) {
    throw std::runtime_error(reason_without_speed(check));
  }
  return target_from(*measurements.speed, exercise.manifest,
                     {.source = TargetSource::estimated, .machine = measurements.speed->card});
}

// 2, 4, 8, ... and the number that `grade` would use here. Only 1 if threads are not timed.
std::vector<int> target_core_counts(const CheckContext& context) {
  const int most = timing_cores(context);
  std::vector<int> counts;
  for (int cores = 2; cores < most; cores *= 2) {
    counts.push_back(cores);
  }
  counts.push_back(most);
  return counts;
}

}  // namespace

std::vector<PracticeTarget> untimed_targets(const Assignment& assignment,
                                            const Exercise& exercise) {
  // The assignment's own `points_from` says nothing about the stub.
  const auto original = std::ranges::find(assignment.course, exercise.id, &Exercise::id);
  const Manifest& calibrated =
      original == assignment.course.end() ? exercise.manifest : original->manifest;
  const std::optional<PracticeTarget> minimum = minimum_target(
      exercise.manifest.stub, exercise.manifest.speed.pass_mark, calibrated.speed.points_from);
  return minimum ? std::vector{*minimum} : std::vector<PracticeTarget>();
}

MeasuredTargets measure_targets(const Machine& machine, const Assignment& assignment,
                                const Exercise& exercise) {
  MeasuredTargets result;
  const auto attempt = [&](const std::string& what, const auto& make_target) {
    try {
      result.targets.push_back(make_target());
      return true;
    } catch (const std::runtime_error& error) {
      result.warnings.push_back(fmt::format("{}: {}", what, error.what()));
      return false;
    }
  };
  const Model model = resolve_model(exercise.manifest, machine);
  const bool can_be_estimated = model_info(exercise.manifest.model).can_be_estimated;
  bool is_complete = true;
  if (!model.unavailable.contains(Check::speed)) {
    Programs stub = programs_of_stub(machine, model, exercise);
    for (const int cores : target_core_counts(stub.context(target_seed))) {
      is_complete &=
          attempt(cores == 1 ? "not measured" : fmt::format("not measured on {} cores", cores),
                  [&] { return measure_target(stub, cores); });
    }
  } else if (!can_be_estimated) {
    result.warnings.push_back("not measured: " + model.unavailable.at(Check::speed));
  }
  if (can_be_estimated) {
    attempt("not estimated", [&] { return estimate_target(machine, exercise); });
  }
  if (result.targets.empty() || !is_complete) {
    std::ranges::copy(untimed_targets(assignment, exercise), std::back_inserter(result.targets));
  }
  return result;
}

}  // namespace forkjoin
