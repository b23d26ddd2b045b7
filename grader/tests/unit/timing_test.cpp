// The statistics, on simulated timings.
#include <atomic>
#include <cmath>
#include <future>

#include "authoring/calibrate.hpp"
#include "checks/benchmarks.hpp"
#include "tests/support.hpp"
#include "timing/comparison.hpp"

namespace forkjoin {
namespace {

// The answer's true ratio is `ratio`. Noise is log-normal, and one run in ten is three times
// slower.
Comparison simulate(double ratio, double noise, std::mt19937& random, double pass_mark = 0.7) {
  std::lognormal_distribution<double> jitter(0, noise);
  return compare_speed(
      [&](Side side, int /*pair*/) {
        const double spike = random() % 10 == 0 ? 3 : 1;
        const double call = (side == Side::answer ? 1e-3 / ratio : 1e-3) * jitter(random) * spike;
        return Sample{call, 10 * call, (10 * call) + 0.01};
      },
      pass_mark);
}

int count_judged(Judgement judgement, double ratio, double noise) {
  std::mt19937 random(1);
  int count = 0;
  for (int trial = 0; trial < 400; ++trial) {
    count += simulate(ratio, noise, random).judgement == judgement ? 1 : 0;
  }
  return count;
}

TEST(Statistics, KnownIntervals) {
  const std::vector<double> values = {8, 1, 7, 2, 6, 3, 5, 4};
  const Estimate wide = estimate_median(values, 0.01);  // 2 / 256
  EXPECT_EQ(std::tuple(wide.low, wide.median, wide.high), std::tuple(1, 4.5, 8));
  EXPECT_EQ(estimate_median(values, 0.08).low, 2);  // 18 / 256
  EXPECT_TRUE(std::isinf(estimate_median(values, 0.001).high));
}

TEST(Statistics, IntervalsCoverASkewedMedianAsPromised) {
  std::mt19937 random(2);
  std::exponential_distribution<double> skewed;
  for (const std::size_t count : {8, 9, 33, 64}) {
    int misses = 0;
    for (int trial = 0; trial < 2000; ++trial) {
      std::vector<double> values(count);
      std::ranges::generate(values, [&] { return skewed(random); });
      const Estimate estimate = estimate_median(values, 0.05);
      ASSERT_TRUE(estimate.low <= estimate.median && estimate.median <= estimate.high);
      misses += estimate.low > std::log(2) || estimate.high < std::log(2) ? 1 : 0;
    }
    EXPECT_LE(misses, 120) << count;
  }
}

TEST(SpeedComparison, AnAnswerAtThePassMarkIsRarelyTooSlowDespiteInterimTests) {
  EXPECT_LE(count_judged(Judgement::too_slow, 0.7, 0.02), 10);
  EXPECT_LE(count_judged(Judgement::too_slow, 0.7, 0.3), 10);
}

TEST(SpeedComparison, ClearCasesAreDecided) {
  EXPECT_EQ(count_judged(Judgement::fast_enough, 1, 0.05), 400);
  EXPECT_EQ(count_judged(Judgement::too_slow, 0.5, 0.05), 400);
}

TEST(SpeedComparison, AtThePassMarkANarrowIntervalPassesAndAWideOneIsNoisy) {
  EXPECT_GE(count_judged(Judgement::fast_enough, 0.7, 0.02), 390);
  EXPECT_GE(count_judged(Judgement::too_noisy, 0.7, 0.6), 380);
}

TEST(SpeedComparison, AlternatesTheOrderAndStopsEarly) {
  std::string order;
  const Comparison result = compare_speed(
      [&](Side side, int /*pair*/) {
        order += side == Side::answer ? 'a' : 'r';
        return Sample{1e-3, 1e-2, 2e-2};
      },
      0.7);
  EXPECT_EQ(order, "arraarraarraarra");
  EXPECT_EQ(result.pairs, 8);
}

TEST(SpeedComparison, AProcessThatListsItsCallsGivesFourSamples) {
  std::string order;
  const Comparison result = compare_speed(
      [&](Side side, int /*pair*/) {
        order += side == Side::answer ? 'a' : 'r';
        return side == Side::answer
                   ? Sample{100,
                            1,
                            2,
                            0,
                            {900, 100, 900, 101, 900, 900, 900, 900, 102, 900, 104, 900}}
                   : Sample{100, 1, 2, 0, std::vector<double>(12, 100)};
      },
      0.7);
  EXPECT_EQ(order, "arar");
  EXPECT_EQ(result.pairs, 8);
  EXPECT_DOUBLE_EQ(result.ratio.low, 100.0 / 104);
  EXPECT_DOUBLE_EQ(result.ratio.high, 1);
}

TEST(SpeedComparison, AProcessThatStoppedAfterTwoSlowCallsGivesOneSample) {
  int answers = 0;
  const Comparison result = compare_speed(
      [&](Side side, int /*pair*/) {
        answers += side == Side::answer ? 1 : 0;
        return side == Side::answer ? Sample{1, 3, 4, 0, {2, 1}}
                                    : Sample{0.2, 2.4, 3, 0, std::vector<double>(12, 0.2)};
      },
      0.7);
  EXPECT_EQ(answers, 8);
  EXPECT_EQ(result.judgement, Judgement::too_slow);
}

TEST(SpeedComparison, ACallerThatNeedsNoPrecisionStopsSooner) {
  const auto unsteady = [](Side side, int pair) {
    return Sample{side == Side::answer && pair % 2 == 0 ? 1.2e-3 : 1e-3, 1e-2, 2e-2};
  };
  EXPECT_EQ(compare_speed(unsteady, 0.5).pairs, 64);
  EXPECT_EQ(
      compare_speed(unsteady, 0.5, [](const Estimate& ratio) { return ratio.low > 0.6; }).pairs, 8);
}

TEST(SpeedComparison, StopsEarlyForAnAnswerThatIsBothLongAndFarTooSlow) {
  const auto taking = [](double first, double later) {
    const auto measure = [=](Side side, int pair) {
      const double answer = pair == 0 ? first : later;
      const double call = side == Side::answer ? answer : 0.01;
      return Sample{call, 2 * call, 2 * call};
    };
    return compare_speed(measure, 0.5);
  };
  const Comparison crawling = taking(5, 4);
  EXPECT_EQ(std::tuple(crawling.pairs, crawling.judgement), std::tuple(2, Judgement::too_slow));
  EXPECT_EQ(std::tuple(crawling.ratio.low, crawling.ratio.high), std::tuple(0.01 / 5, 0.01 / 4));
  EXPECT_EQ(taking(0.3, 0.3).pairs, 8);
  EXPECT_GE(taking(20, 0.01).pairs, 8);
  EXPECT_NE(taking(20, 0.01).judgement, Judgement::too_slow);
}

TEST(SpeedComparison, ASlowedClockIsDetectedFromTheProcessLifetime) {
  const auto lying = [](Side side, int /*pair*/) {
    return Sample{1e-3, 1e-2, side == Side::answer ? 0.11 : 0.02};
  };
  EXPECT_EQ(compare_speed(lying, 0.7).judgement, Judgement::time_unaccounted);
}

TEST(SpeedComparison, ASecondTimingWaitsForTheFirst) {
  Descriptor first = lock_timing([] {});
  std::atomic<bool> waited = false;
  auto second = std::async(std::launch::async, [&] { lock_timing([&] { waited = true; }); });
  while (!waited && second.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
  }
  EXPECT_TRUE(waited);
  first = Descriptor();
}

TEST(Calibration, FlagsWhatIsNotClearlySeparated) {
  const SpeedMarks marks{.pass_mark = 0.7, .points_from = 0.4};
  EXPECT_EQ(calibration_problem({1, 0.9, 1.1}, true, false, marks), "");
  EXPECT_NE(calibration_problem({0.8, 0.75, 0.85}, true, false, marks), "");
  EXPECT_EQ(calibration_problem({0.5, 0.45, 0.55}, false, false, marks), "");
  EXPECT_NE(calibration_problem({0.5, 0.45, 0.55}, false, true, marks), "");
  EXPECT_NE(calibration_problem({0.6, 0.55, 0.65}, false, false, marks), "");
}

TEST(SpeedSummary, RatiosHaveAThirdDecimalBesideAVeryLowPassMark) {
  Speed speed{.comparison = {.judgement = Judgement::too_slow, .ratio = {0.0031, 0.0024, 0.0042}},
              .pass_mark = 0.02};
  EXPECT_EQ(conclude_speed(speed).summary, "0.003x the reference (0.002 to 0.004), pass mark 0.02");
  speed.pass_mark = 0.4;
  EXPECT_CONTAINS(conclude_speed(speed).summary, "0.00x the reference");
}

TEST(BusyCores, ThreadsSharedACoreIfMostRunsKeptOneBusy) {
  EXPECT_TRUE(shared_one_core({1.0, 0.6, 1.9}));
  EXPECT_FALSE(shared_one_core({1.0, 1.6, 1.9}));
  EXPECT_FALSE(shared_one_core({0, 0, 9.5}));
}

}  // namespace
}  // namespace forkjoin
