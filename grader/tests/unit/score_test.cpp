#include "grading/score.hpp"

#include "authoring/verify.hpp"
#include "tests/support.hpp"

namespace forkjoin {
namespace {

CheckResult passed(Check check) {
  return concluded(check, {});
}

CheckResult failed(Check check, Verdict verdict) {
  return concluded(check, {{.verdict = verdict}});
}

// The stub is over budget, parallelism is a gate, and budget and speed carry 6 and 4 points.
Result settled(const std::vector<CheckResult>& changes, double ratio = 1) {
  const Manifest manifest{
      .stub = Verdict::over_budget,
      .points = {{Check::parallelism, 0}, {Check::budget, 6}, {Check::speed, 4}},
      .speed = {.pass_mark = 0.7, .points_from = 0.3}};
  Result result{.speed = Speed{.comparison = {.ratio = {.median = ratio}}}};
  for (const Check check :
       {Check::tests, Check::races, Check::parallelism, Check::budget, Check::speed}) {
    const auto changed = std::ranges::find(changes, check, &CheckResult::check);
    result.checks.push_back(changed == changes.end() ? passed(check) : *changed);
  }
  compute_verdict_and_score(result, manifest);
  return result;
}

std::tuple<std::string, double, double> outcome_of(const Result& result) {
  return {name_of(result.verdict), result.score, result.unassessed};
}

#define EXPECT_SETTLED(result, verdict, score, unassessed) \
  EXPECT_EQ(outcome_of(result), std::tuple(std::string(verdict), score, unassessed))

TEST(Scores, TheWorstVerdictWinsAndEarnsNothing) {
  EXPECT_SETTLED(settled({}), "passed", 10, 0);
  EXPECT_SETTLED(
      settled({failed(Check::tests, Verdict::crash), failed(Check::races, Verdict::race)}), "race",
      0, 0);
  EXPECT_SETTLED(settled({failed(Check::parallelism, Verdict::not_parallel)}), "not-parallel", 0,
                 0);
  EXPECT_SETTLED(settled({failed(Check::budget, Verdict::over_budget), skipped(Check::speed, "")}),
                 "over-budget", 0, 0);
}

TEST(Scores, SpeedPointsRiseContinuously) {
  const CheckResult slow = failed(Check::speed, Verdict::too_slow);
  EXPECT_EQ(settled({slow}, 0.2).score, 6);
  EXPECT_NEAR(settled({slow}, 0.5).score, 8, 0.011);
  EXPECT_NEAR(settled({slow}, 0.699).score, 10, 0.021);
}

TEST(Scores, WhatCouldNotRunIsNeitherEarnedNorLost) {
  EXPECT_SETTLED(settled({skipped(Check::speed, "")}), "passed", 6, 4);
  EXPECT_SETTLED(settled({skipped(Check::races, "")}), "passed", 10, 0);
  EXPECT_SETTLED(settled({inconclusive(Check::speed, "")}), "inconclusive", 6, 4);
  EXPECT_SETTLED(settled({skipped(Check::budget, "")}), "inconclusive", 0, 10);
  EXPECT_SETTLED(settled({failed(Check::tests, Verdict::grader_error)}), "grader-error", 0, 10);
}

TEST(Scores, AFaultOutranksInconclusiveInTheExitCode) {
  const Result good{.verdict = Verdict::passed};
  const Result doubt{.verdict = Verdict::inconclusive};
  const Result bad{.verdict = Verdict::too_slow};
  EXPECT_EQ(exit_code(std::vector{good, good}), 0);
  EXPECT_EQ(exit_code(std::vector{doubt, good}), 3);
  EXPECT_EQ(exit_code(std::vector{doubt, bad, doubt, good}), 1);
}

TEST(Verification, OnlyTheSkippedCheckExcusesAnotherVerdict) {
  const Result untimed = settled({skipped(Check::speed, "")});
  EXPECT_EQ(compare_with_declared(untimed, {Verdict::passed}), Agreement::as_declared);
  EXPECT_EQ(compare_with_declared(untimed, {Verdict::too_slow}), Agreement::could_not_tell);
  EXPECT_EQ(compare_with_declared(untimed, {Verdict::race}), Agreement::differs);
  const Result crashed = settled({failed(Check::tests, Verdict::crash), skipped(Check::speed, "")});
  EXPECT_EQ(compare_with_declared(crashed, {Verdict::too_slow}), Agreement::differs);
  EXPECT_EQ(compare_with_declared(crashed, {Verdict::passed}), Agreement::differs);
}

}  // namespace
}  // namespace forkjoin
