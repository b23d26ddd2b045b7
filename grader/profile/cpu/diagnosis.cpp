// The time of all cores during a call is divided among suspects. The samples give the shares of
// idle cores, locks, atomic operations and library calls. The rest is the answer's own
// instructions, and the bursts divide it further: each started at a random time, so each has one
// vote. The bottleneck with the largest share is named, if that share is large enough to be sure
// of.
#include "profile/cpu/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace forkjoin::cpu {
namespace {

constexpr std::ptrdiff_t fewest_samples = 25;

// Of the time that is the answer's to change, and of all the time.
constexpr double least_part = 0.34;
constexpr double least_share = 0.15;

Diagnosis undecided(std::string sentence) {
  return {.sentence = std::move(sentence),
          .advice = "Look at the lines that take the most time, and at what runs there."};
}

// An idle core could do all of its share, and a faster loop would save only a part of its own.
double weight_of(Bottleneck bottleneck) {
  switch (bottleneck) {
    case Bottleneck::too_few_threads:
    case Bottleneck::imbalance:
    case Bottleneck::launch_overhead:
      return 1.6;
    case Bottleneck::compute:
      return 0.7;
    default:
      return 1;
  }
}

}  // namespace

double share_of(double sampled_seconds, const Evidence& evidence) {
  return std::min(1.0, sampled_seconds / (evidence.sampled_seconds * evidence.cores));
}

double page_fault_share(const Evidence& evidence) {
  return std::min(0.95, evidence.page_fault_seconds / seconds_of(evidence.call) / evidence.cores);
}

bool is_disturbed(const Evidence& evidence) {
  const CoreUse& use = evidence.core_use;
  const bool lose_to_each_other = use.working_threads > evidence.cores;
  return (use.lost_share > 0.12 && !lose_to_each_other) ||
         (use.stalled_share > 0.25 && !use.has_short_waits && evidence.call.threads_started == 0);
}

Diagnosis diagnose(const Evidence& evidence, const ProgramCode& code, const Answer& answer) {
  if (std::ranges::count(evidence.samples, false, &ThreadSample::is_idle) < fewest_samples) {
    return undecided("The call is too short for its bottleneck to be found.");
  }
  std::map<Activity, ActivityTotal> totals = total_by_activity(evidence.samples);
  const double given = share_of(totals[Activity::given_code].seconds, evidence);
  const double driver = share_of(totals[Activity::driver].seconds, evidence);
  const double own = share_of(totals[Activity::own_code].seconds, evidence);
  const double copying = share_of(totals[Activity::copying].seconds, evidence);
  // A page fault is sampled at the instruction that causes it.
  const double without_faults =
      std::max(0.0, 1 - (page_fault_share(evidence) / (own + copying + 1e-9)));

  std::vector<Suspect> suspects = suspects_among_threads(evidence, answer);
  for (Suspect& suspect : suspects) {
    suspect.share *=
        suspect.diagnosis.bottleneck == Bottleneck::memory_bandwidth ? without_faults : 1;
  }
  std::ranges::move(suspects_in_core(evidence, (own * without_faults) + given, code, answer),
                    std::back_inserter(suspects));
  std::map<Bottleneck, double> weights;
  std::map<Bottleneck, double> shares;
  double all_weights = 0;
  for (const Suspect& suspect : suspects) {
    const Bottleneck bottleneck = suspect.diagnosis.bottleneck;
    weights[bottleneck] += weight_of(bottleneck) * suspect.share;
    all_weights += weight_of(bottleneck) * suspect.share;
    shares[bottleneck] += suspect.share;
  }
  const Bottleneck first = largest_key(weights);
  // The time that other programs took is no part of the whole, nor are the idle cores of a test.
  double seen = 0;
  for (const auto& [activity, total] : totals) {
    seen += activity == Activity::waiting ? 0 : share_of(total.seconds, evidence);
  }
  const double whole = is_disturbed(evidence) || !evidence.has_work_for_all ? seen : 1;
  const bool is_small = shares[first] < least_share * whole;
  if (driver > shares[first]) {
    return undecided(
        "No bottleneck is named, because the test spends more time in its own code than in yours.");
  }
  if (first == Bottleneck::launch_overhead && !evidence.has_work_for_all) {
    return undecided(
        "No bottleneck is named: the test's inputs are so small that starting the threads or tasks "
        "takes most of the time.");
  }
  // Threads that only compute scale well.
  const bool scales = evidence.speed_up == 0 || evidence.speed_up > 0.8 * evidence.cores;
  if (is_small && given > 0.5 * whole && evidence.has_work_for_all && scales) {
    return {
        Bottleneck::compute,
        fmt::format("Computation is the bottleneck: {:.0f}% of the time is in the function that "
                    "the exercise gives you.",
                    100 * given / whole),
        "Check that you call it no more often than the task needs.",
        totals[Activity::given_code].line, "01-speedup#speed-up-efficiency-and-overhead"};
  }
  if (evidence.trace.empty() && own > shares[first]) {
    return undecided(
        "No bottleneck is named, because this machine cannot trace your instructions.");
  }
  if (first == Bottleneck::unknown || is_small || weights[first] < least_part * all_weights) {
    return undecided(is_disturbed(evidence)
                         ? "No bottleneck is named, because other programs were using the cores."
                         : "No single bottleneck stands out.");
  }
  const auto share_if_first = [&](const Suspect& suspect) {
    return suspect.diagnosis.bottleneck == first ? suspect.share : -1;
  };
  return std::ranges::max_element(suspects, {}, share_if_first)->diagnosis;
}

}  // namespace forkjoin::cpu
