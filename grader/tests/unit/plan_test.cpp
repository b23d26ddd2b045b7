// Which checks are planned, and what the runner makes of their results. No check is really run.
#include "grading/plan.hpp"

#include "backends/models.hpp"
#include "grading/runner.hpp"
#include "tests/support.hpp"

namespace forkjoin {
namespace {

template <Check check, Verdict verdict>
CheckResult gives(CheckRun& /*run*/) {
  return concluded(check, {{.verdict = verdict}});
}

class Plans : public testing::Test {
 protected:
  Plans() {
    exercise_.manifest.points = {{Check::parallelism, 0}, {Check::speed, 10}};
    model_.unavailable.clear();
    write_file(hidden_, "TEST(Hidden, One) {}");
  }

  // Every check passes, but for those in `functions`, which are by the step's place in the plan.
  std::string outcome_of(Plan plan, const std::map<std::size_t, CheckFunction>& functions) {
    const std::map<Check, CheckFunction> passing = {
        {Check::build, gives<Check::build, Verdict::passed>},
        {Check::rules, gives<Check::rules, Verdict::passed>},
        {Check::tests, gives<Check::tests, Verdict::passed>},
        {Check::races, gives<Check::races, Verdict::passed>},
        {Check::schedules, gives<Check::schedules, Verdict::passed>},
        {Check::parallelism, gives<Check::parallelism, Verdict::passed>},
        {Check::speed, gives<Check::speed, Verdict::passed>}};
    for (std::size_t i = 0; i < plan.size(); ++i) {
      plan[i].run = functions.contains(i) ? functions.at(i) : passing.at(plan[i].check);
    }
    Programs programs(this_machine(), model_, exercise_, {});
    Result result;
    run_plan(plan, programs, true, {}, result);
    Strings words;
    for (const CheckResult& check : result.checks) {
      const bool has_run = check.status != Status::skipped || check.verdict != Verdict::passed;
      const std::string reason = check.is_blocked() ? "blocked" : "skipped";
      words.push_back((has_run ? name_of(check.verdict) : reason) + (check.hidden ? "*" : ""));
    }
    return join(words, " ");
  }

  Plan plan(const PlanOptions& options = {}) const {
    return plan_checks(exercise_, model_, options);
  }
  Model& model() { return model_; }
  const fs::path& hidden() const { return hidden_; }

 private:
  Exercise exercise_{.file_name = "a.cpp"};
  Model model_ = resolve_model("threads", this_machine());
  TemporaryFolder folder_;
  fs::path hidden_ = folder_.path() / "hidden.cpp";
};

TEST_F(Plans, HiddenTestsComeBeforeTimingAndScaleComesLast) {
  Strings names;
  for (const Step& step : plan({.scale = true, .hidden_tests = hidden()})) {
    names.push_back(name_of(step.check) + (step.is_supplement ? "+" : ""));
  }
  EXPECT_EQ(join(names, " "),
            "build rules tests races schedules parallelism build+ tests+ races+ speed speed+");
}

TEST_F(Plans, AFailureBlocksWhatFollowsButNotWhatRunsWithIt) {
  EXPECT_EQ(outcome_of(plan(), {{1, gives<Check::rules, Verdict::rule_broken>}}),
            "passed rule-broken blocked blocked blocked blocked blocked");
  EXPECT_EQ(outcome_of(plan(), {{2, gives<Check::tests, Verdict::wrong_answer>},
                                {3, gives<Check::races, Verdict::race>}}),
            "passed passed wrong-answer race blocked blocked blocked");
}

TEST_F(Plans, ACheckWithNoResultStopsOnlyThoseThatNeedIt) {
  EXPECT_EQ(outcome_of(plan(), {{0, gives<Check::build, Verdict::inconclusive>}}),
            "inconclusive skipped skipped skipped skipped skipped skipped");
  EXPECT_EQ(outcome_of(plan(), {{3, gives<Check::races, Verdict::inconclusive>}}),
            "passed passed passed inconclusive passed passed passed");
  model().unavailable[Check::tests] = "no device";
  EXPECT_EQ(outcome_of(plan(), {}), "passed passed inconclusive skipped skipped skipped skipped");
}

TEST_F(Plans, AnExceptionIsAGraderErrorOfItsOwnCheck) {
  const CheckFunction throws = [](CheckRun&) -> CheckResult { throw std::runtime_error("disk"); };
  EXPECT_EQ(outcome_of(plan(), {{3, throws}}),
            "passed passed passed grader-error blocked blocked blocked");
}

TEST_F(Plans, AHiddenResultCountsOnlyIfItIsWorse) {
  const Plan with_hidden = plan({.hidden_tests = hidden()});
  const CheckFunction wrong = gives<Check::tests, Verdict::wrong_answer>;
  EXPECT_EQ(outcome_of(with_hidden, {}), "passed passed passed passed passed passed passed");
  EXPECT_EQ(
      outcome_of(with_hidden, {{5, gives<Check::parallelism, Verdict::not_parallel>}, {7, wrong}}),
      "passed passed wrong-answer* passed passed not-parallel blocked");
  EXPECT_EQ(outcome_of(with_hidden, {{2, wrong}, {7, gives<Check::tests, Verdict::crash>}}),
            "passed passed wrong-answer passed blocked blocked blocked");
}

TEST_F(Plans, WhatCannotBeTimedHereDoesNotWaitForTiming) {
  EXPECT_EQ(plan({.timing = false}).back().skip.value_or(CheckResult()).skip_reason,
            SkipReason::timing_off);
  model().unavailable[Check::speed] = "one core";
  EXPECT_EQ(plan({.timing = false}).back().skip.value_or(CheckResult()).skip_reason,
            SkipReason::unavailable);
}

}  // namespace
}  // namespace forkjoin
