// The plan is taken in stages: a step, and those after it that run at the same time. A stage starts
// if what its first step needs has passed and no check has failed. Its first step runs on the
// calling thread, and the others on threads of their own. Their results are then recorded in the
// order of the plan. A step that throws has met a fault of the grader, and fails with grader-error.
#include "grading/runner.hpp"

#include <algorithm>
#include <span>

#include "support/encoding.hpp"

namespace forkjoin {
namespace {

class PlanRunner {
 public:
  PlanRunner(Programs& programs, bool timing, const RunObserver& observer, Result& result)
      : programs_(programs),
        timing_(timing),
        observer_(observer),
        result_(result),
        measurements_{result.speed, result.scaling, result.speedups, result.outside_task} {}

  void run(const Plan& plan) {
    for (auto first = plan.begin(); first != plan.end();) {
      const auto end =
          std::find_if(first + 1, plan.end(), [](const Step& step) { return !step.with_previous; });
      run_stage({first, end});
      first = end;
    }
    std::ranges::sort(result_.checks, {}, &CheckResult::check);
    result_.speed = measurements_.speed;
    result_.scaling = measurements_.scaling;
    result_.speedups = measurements_.speedups;
    result_.outside_task = measurements_.outside_task;
  }

 private:
  using FutureResult = std::shared_future<CheckResult>;

  void run_stage(std::span<const Step> stage) {
    const bool starts = is_ready(stage.front());
    Memo<ProgramRun> shared_run;
    std::vector<FutureResult> results;
    for (const Step& step : stage) {
      const FutureResult first = results.empty() ? FutureResult() : results.front();
      results.push_back(starts && !step.skip ? start(step, first, shared_run) : FutureResult());
    }
    if (starts && !stage.front().activity.empty()) {
      observer_.on_progress(stage.front().activity);
    }
    for (std::size_t i = 0; i < stage.size(); ++i) {
      record(stage[i], results[i].valid() ? results[i].get() : explain_skip(stage[i]));
    }
  }

  FutureResult start(const Step& step, const FutureResult& first, Memo<ProgramRun>& shared_run) {
    CheckRun run{.context = programs_.context(step.tests, result_.seed),
                 .programs = programs_,
                 .measurements = measurements_,
                 .timing = timing_,
                 .on_progress = observer_.on_progress,
                 .first = first,
                 .shared_run = shared_run};
    run.context.selection = step.selection;
    return std::async(first.valid() ? std::launch::async : std::launch::deferred,
                      [&step, run]() mutable { return run_step(step, run); });
  }

  static CheckResult run_step(const Step& step, CheckRun& run) {
    try {
      return step.run(run);
    } catch (const std::exception& error) {
      return concluded(step.check,
                       {{.verdict = Verdict::grader_error, .message = printable(error.what())}});
    }
  }

  CheckResult* result_of(Check check) const {
    const auto found = std::ranges::find(result_.checks, check, &CheckResult::check);
    return found == result_.checks.end() ? nullptr : &*found;
  }

  bool has_passed(Check check) const {
    const CheckResult* result = result_of(check);
    return result != nullptr && result->status == Status::passed;
  }

  const CheckResult* blocker_of(const Step& step) const {
    const auto blocker = std::ranges::find_if(result_.checks, [&](const CheckResult& done) {
      return done.status == Status::failed && (!step.is_supplement || earns_nothing(done.verdict));
    });
    return blocker == result_.checks.end() ? nullptr : &*blocker;
  }

  bool is_ready(const Step& step) const {
    const bool is_due = step.is_supplement || result_of(step.check) == nullptr;
    return is_due && !step.skip && blocker_of(step) == nullptr &&
           (step.needs == Needs::nothing || has_passed(Check::build)) &&
           (step.needs != Needs::tests || has_passed(Check::tests));
  }

  CheckResult explain_skip(const Step& step) const {
    if (step.skip) {
      return *step.skip;
    }
    if (const CheckResult* blocker = blocker_of(step)) {
      return skipped(step.check, "not until " + name_of(blocker->check) + " is fixed",
                     SkipReason::blocked);
    }
    return skipped(step.check, "the tests could not run");
  }

  void record(const Step& step, CheckResult result) {
    result.hidden = step.hidden;
    CheckResult* earlier = result_of(step.check);
    if (earlier == nullptr) {
      observer_.on_check(result);
      result_.checks.push_back(std::move(result));
    } else if (step.is_supplement && is_worse(result.verdict, earlier->verdict)) {
      *earlier = std::move(result);
    }
  }

  Programs& programs_;
  bool timing_;
  const RunObserver& observer_;
  Result& result_;
  Measurements measurements_;
};

}  // namespace

void run_plan(const Plan& plan, Programs& programs, bool timing, const RunObserver& observer,
              Result& result) {
  PlanRunner(programs, timing, observer, result).run(plan);
}

}  // namespace forkjoin
