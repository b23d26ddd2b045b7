#include "checks/benchmarks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "checks/backend.hpp"
#include "checks/speed_practice.hpp"
#include "checks/whole_program.hpp"
#include "course/practice_target.hpp"
#include "sandbox/process.hpp"

namespace forkjoin {
namespace {

struct BenchmarkFailed {
  Finding finding;
};

ProgramRun run_benchmark(const CheckContext& context, const fs::path& program, int threads) {
  const auto run_once = context.exercise.manifest.program ? time_case : run_program;
  ProgramRun run = run_once(
      context, {.arguments = {program},
                .environment = {fmt::format("OMP_NUM_THREADS={}", threads), "OMP_PROC_BIND=true",
                                fmt::format("FORKJOIN_TIMED_CORES={}", timing_cores(context))},
                .cores = cores_for_timing(context, threads)});
  const std::vector<double>& times = run.transcript.times;
  const auto is_sane = [](double value) { return std::isfinite(value) && value >= 0; };
  const std::vector<double>& calls = run.transcript.calls;
  const auto is_time = [](double value) { return std::isfinite(value) && value > 0; };
  if (!run.fault && (times.size() != 4 || times[0] <= 0 || !std::ranges::all_of(times, is_sane) ||
                     !std::ranges::all_of(calls, is_time))) {
    run.fault = {.verdict = Verdict::grader_error,
                 .message = "bench.cpp must report one time, through forkjoin::time_calls",
                 .cause = Cause::no_time_reported};
  }
  return run;
}

std::string ratio_in_words(const Speed& speed) {
  const Estimate& ratio = speed.comparison.ratio;
  // Two decimals would not tell the answers near a very low pass mark apart.
  const int decimals = speed.pass_mark < 0.05 ? 3 : 2;
  return fmt::format("{0}{1:.{4}f}x the reference ({2:.{4}f} to {3:.{4}f})",
                     speed.is_estimated() ? "an estimated " : "", ratio.median, ratio.low,
                     ratio.high, decimals);
}

// Throws BenchmarkFailed.
ProgramRun run_side(CheckContext context, Side side, const fs::path& program, int threads,
                    int round) {
  context.seed += round;
  ProgramRun run = run_benchmark(context, program, threads);
  if (run.fault) {
    if (side == Side::reference && run.fault->verdict != Verdict::inconclusive) {
      run.fault->verdict = Verdict::grader_error;
      run.fault->cause = Cause::other;
      run.fault->message =
          fmt::format("the {} failed: {}", context.exercise.is_practice() ? "stub" : "reference",
                      run.fault->message);
    }
    run.fault->seen_in = SeenIn::benchmark_only;
    if (context.model.timed_on_all_cores) {
      run.fault->facts.push_back({"threads", std::to_string(threads)});
    }
    throw BenchmarkFailed{*run.fault};
  }
  return run;
}

Sample sample_of(const ProgramRun& run) {
  const std::vector<double>& times = run.transcript.times;
  return {times[0], times[1], run.outcome.wall_seconds, times[3]};
}

int most_timing_cores(const CheckContext& context) {
  return std::min(static_cast<int>(context.machine.cores().physical),
                  context.exercise.manifest.speed.most_cores);
}

// Nothing outside a handout.
std::optional<PracticeTarget> practice_target_of(const CheckContext& context) {
  return context.exercise.is_practice()
             ? target_for_timing(context.exercise.manifest, most_timing_cores(context))
             : std::nullopt;
}

// For a practice target that is a time. Throws BenchmarkFailed.
Comparison time_alone(const CheckContext& context, const fs::path& answer, double target_seconds) {
  constexpr int runs = 5;
  std::vector<double> times;
  for (int run = 0; run < runs; ++run) {
    times.push_back(sample_of(run_side(context, Side::answer, answer, timing_cores(context), run))
                        .fastest_call);
  }
  const double median = estimate_median(times, 1).median;
  return {.judgement = median <= target_seconds ? Judgement::fast_enough : Judgement::too_slow,
          .answer_seconds = median};
}

}  // namespace

int timing_cores(const CheckContext& context) {
  if (!context.model.timed_on_all_cores) {
    return 1;
  }
  // A speed-up holds only for the number of cores that it was measured with.
  const std::optional<PracticeTarget> target = practice_target_of(context);
  return target && target->cores > 0 ? target->cores : most_timing_cores(context);
}

std::vector<int> cores_for_timing(const CheckContext& context, int count) {
  const Cores& usable = context.machine.cores();
  // The last ones: core 0 tends to serve the interrupts.
  const auto end = usable.numbers.begin() + static_cast<std::ptrdiff_t>(usable.physical);
  return {end - count, end};
}

CheckResult too_slow(const std::string& figures, double shortfall, bool is_estimated) {
  return concluded(
      Check::speed,
      {{.verdict = Verdict::too_slow,
        .message = figures,
        .advice = fmt::format("The answers are right. To pass, your code must "
                              "become {}{:.1f} times as fast as it is now.",
                              is_estimated ? "about " : "", std::ceil(10 * shortfall) / 10)}});
}

CheckResult unaccounted_time() {
  return inconclusive(Check::speed,
                      "the program runs much longer than its timed calls explain; do all the work "
                      "inside the call");
}

CheckResult conclude_speed(const Speed& speed) {
  const std::string figures =
      fmt::format("{}, pass mark {:.2f}", ratio_in_words(speed), speed.pass_mark);
  switch (speed.comparison.judgement) {
    case Judgement::fast_enough:
      return concluded(Check::speed, {}, figures);
    case Judgement::too_slow:
      return too_slow(figures, speed.pass_mark / speed.comparison.ratio.median,
                      speed.is_estimated());
    case Judgement::time_unaccounted:
      return unaccounted_time();
    default:
      if (speed.is_estimated()) {
        return skipped(Check::speed, "too close to tell without a GPU: " + figures);
      }
      return inconclusive(Check::speed,
                          "too noisy to tell: " + figures + "; try on a quieter machine");
  }
}

SpeedResult time_against_reference(const CheckContext& context, const fs::path& answer,
                                   const fs::path& reference,
                                   const std::function<void()>& on_waiting,
                                   const IsEnough& is_enough) {
  const std::optional<PracticeTarget> target = practice_target_of(context);
  if (context.exercise.is_practice() && !target) {
    return {.check = without_practice_target()};
  }
  Speed speed{.pass_mark = target ? target->speedup : context.exercise.manifest.speed.pass_mark,
              .cores = timing_cores(context),
              .against_stub = target.has_value()};
  std::vector<double> busy_cores;
  const auto measure = [&](Side side, int pair) {
    const ProgramRun run =
        run_side(context, side, side == Side::answer ? answer : reference, speed.cores, pair);
    Sample sample = sample_of(run);
    if (context.backend().traits().compares_calls) {
      sample.calls = run.transcript.calls;
    }
    if (side == Side::reference) {
      speed.bytes_per_call = run.transcript.times[2];
    }
    // A stub may be serial on purpose, so a handout can only look at the answer's threads.
    if (side == (target ? Side::answer : Side::reference)) {
      busy_cores.push_back(sample.busy_cores);
    }
    return sample;
  };
  const Descriptor lock = lock_timing([&] {
    throw_if_interrupted();
    on_waiting();
  });
  try {
    if (target && target->speedup == 0) {
      speed.comparison = time_alone(context, answer, target->seconds);
      return {.check = conclude_practice_time(speed, *target, timing_hardware(context))};
    }
    speed.comparison = compare_speed(measure, speed.pass_mark, is_enough);
  } catch (const BenchmarkFailed& failure) {
    // With the same bench.cpp the reference reports its time, so the answer changed what is run.
    if (failure.finding.cause == Cause::no_time_reported && !try_benchmark(context, reference)) {
      return {.check =
                  concluded(Check::speed, {{.verdict = Verdict::rule_broken,
                                            .message = "the file changes what is timed",
                                            .advice = "Do not call or change Google Benchmark."}})};
    }
    return {.check = concluded(Check::speed, {failure.finding})};
  }
  const bool was_serial = context.model.timed_on_all_cores && shared_one_core(busy_cores);
  if (target) {
    return {.check = conclude_practice(speed, *target, timing_hardware(context), was_serial),
            .speed = speed};
  }
  if (was_serial) {
    return {.check =
                inconclusive(Check::speed,
                             "this machine is too busy for threads to run in parallel; try again "
                             "when it is quiet")};
  }
  return {.check = conclude_speed(speed), .speed = speed};
}

Descriptor wait_for_timing_lock(
    const std::function<void(const std::string& activity)>& on_progress) {
  return lock_timing([&] {
    throw_if_interrupted();
    on_progress("waiting for another grader to finish timing");
  });
}

std::variant<Speedups, Finding> time_speedups(
    const CheckContext& context, const fs::path& answer, const fs::path& reference,
    const std::function<void(const std::string& activity)>& on_progress) {
  const auto measure = [&](Side side, int threads, int round) {
    on_progress(fmt::format("round {}, on {}", round + 1, count_of(threads, "thread")));
    return sample_of(
        run_side(context, side, side == Side::answer ? answer : reference, threads, round));
  };
  const Descriptor lock = wait_for_timing_lock(on_progress);
  try {
    return measure_speedups(measure,
                            thread_counts_for(static_cast<int>(context.machine.cores().physical)));
  } catch (const BenchmarkFailed& failure) {
    return failure.finding;
  }
}

std::optional<Finding> try_benchmark(const CheckContext& context, const fs::path& program) {
  return run_benchmark(context, program, timing_cores(context)).fault;
}

}  // namespace forkjoin
