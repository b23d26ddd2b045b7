// The statistics, tables and plots of `scale`, on made-up machines of 2 to 64 cores.
#include "report/speedup.hpp"

#include <cmath>

#include "tests/support.hpp"

namespace forkjoin {
namespace {

using TimeOnThreads = std::function<double(int threads)>;

TimeOnThreads with_serial_fraction(double fraction, double seconds = 0.01) {
  return [=](int threads) { return seconds * (fraction + ((1 - fraction) / threads)); };
}

// The reference is 2% serial. Each run is slowed by up to `noise`.
Result scaled_on(int cores, const TimeOnThreads& answer, double noise = 0.02,
                 bool is_busy = false) {
  std::mt19937 random(7);
  const auto measure = [&](Side side, int threads, int /*round*/) {
    const double seconds = (side == Side::answer ? answer : with_serial_fraction(0.02))(threads);
    return Sample{.fastest_call = seconds * std::uniform_real_distribution(1.0, 1 + noise)(random),
                  .busy_cores = is_busy ? 1.0 : threads};
  };
  return {.exercise = "sum",
          .file = "sum.cpp",
          .verdict = Verdict::passed,
          .speedups = measure_speedups(measure, thread_counts_for(cores)),
          .machine = "A<B & C"};
}

Json scaling_in_json(const Result& result) {
  return Json::parse(format_json({result})).at("results").at(0).at("scaling");
}

std::string in_one_line(const Result& result) {
  return replace_all(format_speedups(result, {}), "\n", " ");
}

TEST(Speedups, ThreadCountsEndAtTheCores) {
  EXPECT_EQ(thread_counts_for(2), (std::vector{1, 2}));
  EXPECT_EQ(thread_counts_for(10), (std::vector{1, 2, 3, 4, 6, 8, 10}));
  EXPECT_EQ(thread_counts_for(16), (std::vector{1, 2, 3, 4, 6, 8, 12, 16}));
  EXPECT_EQ(thread_counts_for(192), (std::vector{1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64}));
}

TEST(Speedups, TheFitFindsEachSidesSerialFraction) {
  for (const int cores : {2, 16, 64}) {
    const Json scaling = scaling_in_json(scaled_on(cores, with_serial_fraction(0.1)));
    for (const auto& [side, fraction] : {std::pair("answer", 0.1), {"reference", 0.02}}) {
      const Json& fit = scaling.at("serial_fraction").at(side);
      EXPECT_NEAR(fit.at("median"), fraction, 0.01);
      EXPECT_LT(fit.at("low"), fit.at("high"));
      EXPECT_TRUE(fit.at("fits"));
      const Json& last = scaling.at(side).back();
      EXPECT_EQ(last.at("threads"), cores);
      EXPECT_NEAR(last.at("efficiency"), 1 / (1 + (fraction * (cores - 1))), 0.01);
      EXPECT_NEAR(last.at("karp_flatt"), fraction, 0.01);
      EXPECT_TRUE(scaling.at(side).at(0).at("karp_flatt").is_null());
    }
  }
}

TEST(Speedups, TheTableHasARowForEachCountAndFits80Columns) {
  const std::string text = format_speedups(scaled_on(64, with_serial_fraction(0.1), 0), {});
  EXPECT_PRED2(contains, text, "yours: serial fraction 0.100 (0.100 to 0.100)\n");
  EXPECT_PRED2(contains, text, "16     1.562   6.40 (6.40-6.40)         0.40      0.100  ██··\n");
  EXPECT_PRED2(contains, text, "64     0.353  28.32 (28.32-28.32)       0.44      0.020  ███████·");
  for (const std::string& line : lines_of(text)) {
    EXPECT_LE(replace_all(replace_all(line, "█", "#"), "·", ".").size(), 80) << line;
  }
  for (const char* caveat : {"Noisy", "only", "busy", "poor", "as long as"}) {
    EXPECT_FALSE(contains(text, caveat)) << text;
  }
}

TEST(Speedups, CaveatsAreListed) {
  const TimeOnThreads plain = with_serial_fraction(0.1);
  EXPECT_PRED2(contains, in_one_line(scaled_on(2, plain)), "With only 2 cores");
  EXPECT_PRED2(contains, in_one_line(scaled_on(16, plain, 2)), "Noisy");
  EXPECT_PRED2(contains, in_one_line(scaled_on(16, with_serial_fraction(0, 0.05))),
               "yours takes 5.0 times as long");
  EXPECT_PRED2(contains, in_one_line(scaled_on(16, [](int threads) { return 0.01 * threads; })),
               "threads slow it down");
  EXPECT_PRED2(contains,
               in_one_line(scaled_on(16, [](int threads) { return std::pow(threads, -1.2); })),
               "better than linear");
  const Result overhead =
      scaled_on(64, [](int threads) { return (0.01 / threads) + (threads * 4e-5); });
  EXPECT_PRED2(contains, in_one_line(overhead), "a poor fit");
  EXPECT_PRED2(contains, in_one_line(overhead), "look for overhead");
}

TEST(Speedups, ABusyMachineGetsNoFit) {
  const Result result = scaled_on(16, with_serial_fraction(0.1), 0.02, true);
  EXPECT_TRUE(scaling_in_json(result).at("serial_fraction").at("answer").is_null());
  for (const std::string& text : {in_one_line(result), speedups_svg(result)}) {
    EXPECT_PRED2(contains, text, "too busy");
    EXPECT_FALSE(contains(text, "serial fraction 0") || contains(text, "Amdahl")) << text;
  }
}

TEST(Speedups, SlowRunsGetFewerRoundsButStillARange) {
  const Speedups speedups = measure_speedups(
      [](Side, int, int round) { return Sample{.fastest_call = 1.0 + round, .lifetime = 20}; },
      {1, 2});
  EXPECT_EQ(speedups.rounds, 6);
  EXPECT_EQ(speedups.answer.serial_fraction.high, 1);
}

TEST(Speedups, EveryPointIsDrawnInsideItsPanel) {
  for (const int cores : {2, 16, 64}) {
    const std::string svg = speedups_svg(scaled_on(cores, with_serial_fraction(0.1), 0.5));
    std::size_t points = 0;
    for (const std::string& line : lines_of(svg)) {
      if (line.starts_with("<circle")) {
        const double x = leading_number<double>(after(line, "cx=\"")).value_or(0);
        const double y = leading_number<double>(after(line, "cy=\"")).value_or(0);
        EXPECT_TRUE(x >= 70 && x <= 350 && y >= 35 && y <= 220) << line;
        ++points;
      }
    }
    EXPECT_EQ(points, thread_counts_for(cores).size() * 2 * 3);
    EXPECT_PRED2(contains, svg, ">" + std::to_string(cores) + "</text>");
    EXPECT_PRED2(contains, svg, "sum on A&lt;B &amp; C");
  }
}

}  // namespace
}  // namespace forkjoin
