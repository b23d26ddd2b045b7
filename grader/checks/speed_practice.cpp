#include "checks/speed_practice.hpp"

#include <fmt/format.h>

#include "checks/benchmarks.hpp"
#include "course/practice_target.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

constexpr const char* mark_comes_from_grade =
    "This is practice: your points for speed come from your instructor's `grade`";

bool is_for_hardware(const PracticeTarget& target, const Speed& speed,
                     const std::string& hardware) {
  return target.machine == hardware &&
         (target.source == TargetSource::estimated) == speed.is_estimated();
}

// `achieved` is the answer's figure in words, and `shortfall` the factor that it lacks.
CheckResult practice_result(Judgement judgement, const Speed& speed, const std::string& achieved,
                            double shortfall, const PracticeTarget& target,
                            const std::string& hardware) {
  const bool may_differ =
      target.source != TargetSource::minimum && !is_for_hardware(target, speed, hardware);
  const auto summary = [&](const char* outcome) {
    return fmt::format("{}{}; the practice target of {} {}. The target is {}{}. {}",
                       speed.is_estimated() ? "an estimated " : "", achieved, describe_goal(target),
                       outcome, printable(describe_origin(target)),
                       may_differ ? ", and may be easier or harder to reach on your hardware" : "",
                       mark_comes_from_grade);
  };
  switch (judgement) {
    case Judgement::fast_enough:
      return concluded(Check::speed, {}, summary("is met"));
    case Judgement::too_slow:
      return too_slow(summary("is not met"), shortfall, speed.is_estimated());
    case Judgement::time_unaccounted:
      return unaccounted_time();
    default:
      return speed.is_estimated()
                 ? skipped(Check::speed, summary("is too close to tell without a GPU"))
                 : inconclusive(Check::speed, summary("is too close to tell on a noisy machine"));
  }
}

}  // namespace

std::string timing_hardware(const CheckContext& context) {
  return context.model.device_note.empty() ? processor_name() : context.machine.gpu().name;
}

CheckResult conclude_practice(const Speed& speed, const PracticeTarget& target,
                              const std::string& hardware, bool threads_shared_a_core) {
  const Estimate& ratio = speed.comparison.ratio;
  Judgement judgement = speed.comparison.judgement;
  // No mark depends on it, so on a noisy machine the median decides, if the stub is ruled out.
  if (judgement == Judgement::too_noisy && !speed.is_estimated() &&
      ratio.median >= target.speedup && (ratio.low > 1 || target.speedup < least_clear_speedup)) {
    judgement = Judgement::fast_enough;
  }
  std::string achieved = fmt::format("{} the stub ({} to {})", format_speedup(ratio.median),
                                     format_speedup(ratio.low), format_speedup(ratio.high));
  if (threads_shared_a_core && judgement != Judgement::fast_enough) {
    achieved += ", with about one core in use, because your threads wait or the machine is busy";
  }
  return practice_result(judgement, speed, achieved, target.speedup / ratio.median, target,
                         hardware);
}

CheckResult conclude_practice_time(const Speed& speed, const PracticeTarget& target,
                                   const std::string& hardware) {
  const double seconds = speed.comparison.answer_seconds;
  const std::string achieved = format_call_time(seconds) + " for one call";
  const bool is_comparable = is_for_hardware(target, speed, hardware);
  // With no stub beside it, a slow run cannot be told from a busy machine.
  const bool may_be_busy =
      !speed.is_estimated() && speed.comparison.judgement != Judgement::fast_enough;
  if (!is_comparable || may_be_busy) {
    return skipped(
        Check::speed,
        fmt::format("{} here. The practice target of {} is {}{}. {}", achieved,
                    describe_goal(target), printable(describe_origin(target)),
                    is_comparable ? ". It was not met, though a busy machine can cause that"
                                  : ", and times on different hardware cannot be compared",
                    mark_comes_from_grade));
  }
  return practice_result(speed.comparison.judgement, speed, achieved, seconds / target.seconds,
                         target, hardware);
}

CheckResult without_practice_target() {
  return skipped(Check::speed,
                 "this handout has no practice target that fits, since the stub cannot be timed. "
                 "Your points for speed come from your instructor's `grade`");
}

}  // namespace forkjoin
