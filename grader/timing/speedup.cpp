// A round times the answer and the reference once on each number of threads, and every other round
// runs in reverse. Speed-ups are computed within a round, so that slow drifts cancel, and Amdahl's
// serial fraction is fitted to each round by least squares. Every figure is then the median over 6
// to 21 rounds, with its confidence interval.
#include "timing/speedup.hpp"

#include <algorithm>
#include <map>

namespace forkjoin {
namespace {

constexpr int most_threads = 64;
constexpr double speedup_risk = 0.05;
constexpr int fewest_rounds = 6;  // With fewer, there is no interval at that risk.
constexpr int most_rounds = 21;
constexpr double speedup_budget_seconds = 30;

using Round = std::map<int, double>;  // Seconds, by the number of threads.

// The law says that T(n)/T(1) - 1/n = s (1 - 1/n): a line through the origin, with slope s.
double fit_serial_fraction(const Round& round) {
  double products = 0;
  double squares = 0;
  for (const auto& [threads, seconds] : round) {
    const double share = 1.0 / threads;
    products += (1 - share) * ((seconds / round.at(1)) - share);
    squares += (1 - share) * (1 - share);
  }
  return products / squares;
}

SpeedupCurve curve_of(const std::vector<Round>& rounds, const std::vector<int>& thread_counts) {
  const auto over_rounds = [&](const std::function<double(const Round&)>& quantity) {
    std::vector<double> values(rounds.size());
    std::ranges::transform(rounds, values.begin(), quantity);
    return estimate_median(values, speedup_risk);
  };
  SpeedupCurve curve{.serial_fraction = over_rounds(fit_serial_fraction)};
  for (const int threads : thread_counts) {
    curve.points.push_back(
        {threads, over_rounds([&](const Round& round) { return round.at(threads); }).median,
         over_rounds([&](const Round& round) { return round.at(1) / round.at(threads); })});
  }
  return curve;
}

}  // namespace

bool SpeedupPoint::is_noisy() const {
  return speedup.high > 1.2 * speedup.low;
}

std::vector<int> thread_counts_for(int cores) {
  const int most = std::min(cores, most_threads);
  std::vector<int> counts = {1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48};
  std::erase_if(counts, [&](int count) { return count >= most; });
  counts.push_back(most);
  return counts;
}

Speedups measure_speedups(const std::function<Sample(Side side, int threads, int round)>& measure,
                          const std::vector<int>& thread_counts) {
  std::vector<std::pair<Side, int>> runs;
  for (const int threads : thread_counts) {
    runs.insert(runs.end(), {{Side::answer, threads}, {Side::reference, threads}});
  }
  std::map<Side, std::vector<Round>> times;
  std::vector<double> busy_cores;
  double spent = 0;
  int round = 0;
  for (; round < fewest_rounds || (round < most_rounds && spent < speedup_budget_seconds);
       ++round) {
    times[Side::answer].emplace_back();
    times[Side::reference].emplace_back();
    for (const auto& [side, threads] : runs) {
      const Sample sample = measure(side, threads, round);
      times[side].back()[threads] = sample.fastest_call;
      spent += sample.lifetime;
      if (side == Side::reference && threads == thread_counts.back()) {
        busy_cores.push_back(sample.busy_cores);
      }
    }
    // A machine that warms up or slows down then favours no count.
    std::ranges::reverse(runs);
  }
  return {.answer = curve_of(times[Side::answer], thread_counts),
          .reference = curve_of(times[Side::reference], thread_counts),
          .rounds = round,
          .machine_busy = shared_one_core(busy_cores)};
}

double amdahl_speedup(double serial_fraction, double threads) {
  return 1 / (serial_fraction + ((1 - serial_fraction) / threads));
}

std::optional<double> karp_flatt(const SpeedupPoint& point) {
  if (point.threads == 1) {
    return std::nullopt;
  }
  return fit_serial_fraction({{1, point.speedup.median}, {point.threads, 1}});
}

bool follows_amdahl(const SpeedupCurve& curve) {
  const double fraction = std::clamp(curve.serial_fraction.median, 0.0, 1.0);
  return std::ranges::all_of(curve.points, [&](const SpeedupPoint& point) {
    const double predicted = amdahl_speedup(fraction, point.threads);
    return predicted > point.speedup.low / 1.15 && predicted < point.speedup.high * 1.15;
  });
}

}  // namespace forkjoin
