// A group sequential test on paired samples. The answer and the reference run in pairs, in
// alternating order, so that a drift of the machine affects both alike. Each pair gives a ratio of
// their fastest calls, and the estimate is the median ratio with a distribution-free confidence
// interval.
//
// The interval is tested against the pass mark after 8, 16, 32 and 64 pairs, with a Bonferroni
// correction. The answer is too slow only if the whole interval is under the mark. It passes if the
// interval is above the mark, or holds it and is narrow. Otherwise the machine is too noisy to
// tell.
#include "timing/comparison.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace forkjoin {
namespace {

// The interim tests come after these numbers of pairs. The 5% significance level is split over
// them.
constexpr std::array<int, 4> checkpoints = {8, 16, 32, 64};
constexpr double risk_per_test = 0.05 / checkpoints.size();

constexpr double precise = 1.06;  // high / low: the ratio is known well enough to show.
constexpr double narrow = 1.20;   // high / low: an interval that holds the mark still passes.
constexpr double far = 2;         // A factor between the interval and the mark.
constexpr double time_budget_seconds = 60;

// An answer whose every pair is this far under the mark is not kept running until the first test.
constexpr double give_up_factor = 10;
constexpr std::size_t pairs_to_give_up = 2;
constexpr double seconds_to_give_up = 10;

struct Pair {
  Sample answer;
  Sample reference;
};

// One side's samples. It starts a process when the last one's are used up.
class SampleSource {
 public:
  SampleSource(const std::function<Sample(Side side, int pair)>& measure, Side side)
      : measure_(measure), side_(side) {}

  Sample next(int pair) {
    if (process_.calls.size() < used_ + calls_per_sample) {
      process_ = measure_(side_, pair);
      seconds_spent_ += process_.lifetime;
      used_ = 0;
    }
    Sample sample = process_;
    if (process_.calls.size() >= calls_per_sample) {
      sample.fastest_call =
          std::ranges::min(std::span(process_.calls).subspan(used_, calls_per_sample));
      used_ += calls_per_sample;
    }
    return sample;
  }

  double seconds_spent() const { return seconds_spent_; }

 private:
  static constexpr std::size_t calls_per_sample = 3;

  std::function<Sample(Side side, int pair)> measure_;
  Side side_;
  Sample process_;
  std::size_t used_ = 0;
  double seconds_spent_ = 0;
};

template <typename Quantity>
Estimate estimate(const std::vector<Pair>& pairs, Quantity quantity) {
  std::vector<double> values(pairs.size());
  std::ranges::transform(pairs, values.begin(), quantity);
  return estimate_median(values, risk_per_test);
}

double untimed(const Sample& sample) {
  return sample.lifetime - sample.all_calls;
}

// Outside the timed calls both sides run the same harness. If the answer clearly spends longer
// there, its clock is wrong or its work is being done elsewhere.
bool has_unaccounted_time(const std::vector<Pair>& pairs) {
  const Estimate excess = estimate(pairs, [](const Pair& pair) {
    const double slack = 0.005 + (untimed(pair.reference) / 2) + pair.reference.all_calls;
    return untimed(pair.answer) - untimed(pair.reference) - slack;
  });
  return excess.low > 0;
}

double ratio_of(const Pair& pair) {
  return pair.reference.fastest_call / pair.answer.fastest_call;
}

Comparison judge(const std::vector<Pair>& pairs, double pass_mark) {
  Comparison result{.pairs = static_cast<int>(pairs.size())};
  result.ratio = estimate(pairs, ratio_of);
  if (result.pairs < checkpoints[0]) {  // Too few for an interval.
    result.ratio.low = ratio_of(std::ranges::min(pairs, {}, ratio_of));
    result.ratio.high = ratio_of(std::ranges::max(pairs, {}, ratio_of));
  }
  result.answer_seconds =
      estimate(pairs, [](const Pair& pair) { return pair.answer.fastest_call; }).median;
  result.reference_seconds =
      estimate(pairs, [](const Pair& pair) { return pair.reference.fastest_call; }).median;
  if (result.ratio.high < pass_mark) {
    result.judgement = Judgement::too_slow;
  } else if (has_unaccounted_time(pairs)) {
    result.judgement = Judgement::time_unaccounted;
  } else if (result.ratio.low >= pass_mark || result.ratio.high <= narrow * result.ratio.low) {
    result.judgement = Judgement::fast_enough;
  }
  return result;
}

bool is_far_too_slow(const std::vector<Pair>& pairs, double pass_mark) {
  const auto is_far_under = [&](const Pair& pair) {
    return ratio_of(pair) * give_up_factor < pass_mark;
  };
  return pairs.size() >= pairs_to_give_up && std::ranges::all_of(pairs, is_far_under);
}

bool is_conclusive(const Estimate& ratio, double pass_mark) {
  const bool clear = ratio.low >= pass_mark || ratio.high < pass_mark;
  return (clear && ratio.high <= precise * ratio.low) || ratio.high * far < pass_mark;
}

}  // namespace

Comparison compare_speed(const std::function<Sample(Side side, int pair)>& measure,
                         double pass_mark, const IsEnough& is_enough) {
  std::vector<Pair> pairs;
  Comparison result;
  SampleSource answer(measure, Side::answer);
  SampleSource reference(measure, Side::reference);
  for (const int checkpoint : checkpoints) {
    for (auto number = static_cast<int>(pairs.size()); number < checkpoint; ++number) {
      Pair& pair = pairs.emplace_back();
      if (number % 2 == 0) {
        pair.answer = answer.next(number);
        pair.reference = reference.next(number);
      } else {
        pair.reference = reference.next(number);
        pair.answer = answer.next(number);
      }
      if (answer.seconds_spent() > seconds_to_give_up && is_far_too_slow(pairs, pass_mark)) {
        return judge(pairs, pass_mark);
      }
    }
    result = judge(pairs, pass_mark);
    const double spent = answer.seconds_spent() + reference.seconds_spent();
    const bool is_known =
        is_enough ? is_enough(result.ratio) : is_conclusive(result.ratio, pass_mark);
    if (is_known || 2 * spent > time_budget_seconds) {
      break;
    }
  }
  return result;
}

Descriptor lock_timing(const std::function<void()>& while_waiting) {
  // Not TMPDIR, which differs between users and between batch jobs.
  return lock_file("/tmp/forkjoin-timing.lock", while_waiting);
}

bool shared_one_core(const std::vector<double>& busy_cores) {
  // Much less than one core is a clock that is too coarse to tell.
  const std::size_t serial =
      std::ranges::count_if(busy_cores, [](double cores) { return cores > 0.1 && cores < 1.25; });
  return 2 * serial > busy_cores.size();
}

}  // namespace forkjoin
