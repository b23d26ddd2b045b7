#include "backends/estimate/speed_estimate.hpp"

#include <fmt/format.h>

#include <future>

#include "backends/estimate/card_file.hpp"
#include "backends/estimate/sampled_run.hpp"
#include "backends/estimate/trace_records.hpp"
#include "checks/benchmarks.hpp"
#include "checks/speed_practice.hpp"
#include "course/practice_target.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

// The factors by which the true ratio may differ: see docs/gpu-simulator.md.
constexpr double usual_error = 1.24;
constexpr double doubtful_error = 1.7;

// The results of a sampled run are not checked, and the references are near the limits of the card.
// So an answer that seems faster than this has probably left out some of the work.
constexpr double highest_believable_ratio = 1.6;

CheckResult no_estimate(const std::string& why) {
  return skipped(Check::speed, "timed on a GPU only, since it cannot be estimated: " + why);
}

std::optional<CallTime> time_of(const std::optional<SampledCall>& call, const gpusim::Card& card) {
  return call ? std::optional(call_time(call->trace, card)) : std::nullopt;
}

Judgement judge_estimate(const Estimate& ratio, double pass_mark) {
  if (ratio.low >= pass_mark) {
    return Judgement::fast_enough;
  }
  return ratio.high < pass_mark ? Judgement::too_slow : Judgement::too_noisy;
}

CheckResult explain_sampling_fault(const Finding& fault) {
  return is_refused_launch(fault) ? concluded(Check::speed, {fault})
                                  : no_estimate("with a sample of its blocks, " + fault.message);
}

CheckResult steps_depend_on_results() {
  return no_estimate("its steps depend on results that a sample of its blocks does not give");
}

const SampledRun& sampled_answer(CheckRun& run, const NamedCard& card) {
  return run.programs.sampled_benchmark(
      [&] { return sample_benchmark(run.context, run.programs.builder(), card.parameters); });
}

// The handout has the time that the same model gave when it was made, so only the answer is run.
CheckResult estimate_for_practice(CheckRun& run, const NamedCard& card,
                                  const PracticeTarget& target) {
  const SampledRun& sampled = sampled_answer(run, card);
  if (sampled.fault) {
    return explain_sampling_fault(*sampled.fault);
  }
  const std::optional<SampledCall> call = read_sampled_call(sampled.records);
  if (!call) {
    return steps_depend_on_results();
  }
  const CallTime answer = call_time(call->trace, card.parameters);
  const bool is_time = target.speedup == 0;
  const double mark = is_time ? 1 : target.speedup;
  const CallTime stub{.seconds = target.seconds * mark};
  const Estimate ratio = estimated_ratio(answer, stub);
  const Speed speed{.comparison = {.judgement = judge_estimate(ratio, mark),
                                   .ratio = ratio,
                                   .answer_seconds = answer.seconds,
                                   .reference_seconds = stub.seconds},
                    .pass_mark = mark,
                    .bytes_per_call = call->bytes,
                    .against_stub = true,
                    .card = card.name,
                    .limit = printable(answer.limit)};
  if (is_time) {
    return conclude_practice_time(speed, target, card.name);
  }
  run.measurements.speed = speed;
  return conclude_practice(speed, target, card.name);
}

}  // namespace

Estimate estimated_ratio(const CallTime& answer, const CallTime& reference) {
  const double ratio = reference.seconds / answer.seconds;
  const double doubt = std::max(answer.doubt, reference.doubt / 2);
  const double error = usual_error + (doubt * (doubtful_error - usual_error));
  return {ratio, answer.is_lower_bound ? 0 : ratio / error,
          reference.is_lower_bound ? std::numeric_limits<double>::infinity() : ratio * error};
}

CheckResult estimate_speed(CheckRun& run) {
  const CheckContext& context = run.context;
  const Manifest& manifest = context.exercise.manifest;
  run.on_progress("estimating the speed");
  const NamedCard card = card_of_course(context.machine.tools(), context.exercise.root);
  // In a handout without an estimated target, the stub takes the reference's place.
  std::optional<PracticeTarget> target;
  if (context.exercise.is_practice()) {
    target = target_for_timing(manifest, 0);
    if (const std::optional<PracticeTarget> estimated = estimated_target(manifest)) {
      return estimate_for_practice(run, card, *estimated);
    }
    if (!target || target->speedup == 0) {
      return without_practice_target();
    }
  }
  auto of_reference =
      std::async(std::launch::async, [&] { return sample_reference(context, card.parameters); });
  const SampledRun& sampled = sampled_answer(run, card);
  std::optional<SampledCall> reference_call;
  try {
    reference_call = read_sampled_call(of_reference.get());
  } catch (const std::runtime_error& error) {
    return no_estimate((target ? "in the stub, " : "in the reference, ") + printable(error.what()));
  }
  if (sampled.fault) {
    return explain_sampling_fault(*sampled.fault);
  }
  const std::optional<CallTime> answer =
      time_of(read_sampled_call(sampled.records), card.parameters);
  const std::optional<CallTime> reference = time_of(reference_call, card.parameters);
  if (!answer || !reference || !reference_call) {
    return steps_depend_on_results();
  }
  const Estimate ratio = estimated_ratio(*answer, *reference);
  if (ratio.median > highest_believable_ratio && !answer->is_lower_bound && !target) {
    return no_estimate(
        fmt::format("it would be {:.1f} times as fast as the reference, so it may be leaving out "
                    "work at the size of the benchmark",
                    ratio.median));
  }
  const double mark = target ? target->speedup : manifest.speed.pass_mark;
  run.measurements.speed = {.comparison = {.judgement = judge_estimate(ratio, mark),
                                           .ratio = ratio,
                                           .answer_seconds = answer->seconds,
                                           .reference_seconds = reference->seconds},
                            .pass_mark = mark,
                            .bytes_per_call = reference_call->bytes,
                            .against_stub = target.has_value(),
                            .card = card.name,
                            .limit = printable(answer->limit)};
  return target ? conclude_practice(*run.measurements.speed, *target, card.name)
                : conclude_speed(*run.measurements.speed);
}

}  // namespace forkjoin
