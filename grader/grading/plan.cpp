#include "grading/plan.hpp"

#include <algorithm>

namespace forkjoin {
namespace {

CheckFunction function_of(Check check) {
  static const std::vector<CheckFunction> functions = {
#define FORKJOIN_CHECK(id, ...) check_##id,
#include "course/checks.def"
#undef FORKJOIN_CHECK
  };
  return functions.at(static_cast<std::size_t>(check));
}

Step step_for(Check check, const Model& model, const fs::path& tests) {
  const CheckInfo& info = info_of(check);
  Step step{.check = check,
            .run = function_of(check),
            .activity = info.activity,
            .needs = info.needs,
            .tests = tests,
            .with_previous = info.with_previous};
  if (const auto why = model.unavailable.find(check); why != model.unavailable.end()) {
    // No answer passes without a check that every exercise has.
    step.skip = info.scope == Scope::always ? inconclusive(check, why->second)
                                            : skipped(check, why->second);
  }
  return step;
}

bool is_timed(const Step& step) {
  return info_of(step.check).input == Input::benchmark;
}

}  // namespace

Plan plan_tests(const Exercise& exercise, const Model& model, const fs::path& tests) {
  Plan plan;
  for (const Check check : all_checks()) {
    const CheckInfo& info = info_of(check);
    if (info.input == Input::tests && applies(check, model, exercise.manifest) &&
        (info.suite.empty() || has_suite(tests, info.suite))) {
      plan.push_back(step_for(check, model, tests));
    }
  }
  return plan;
}

Plan plan_checks(const Exercise& exercise, const Model& model, const PlanOptions& options) {
  Plan plan;
  for (const Check check : all_checks()) {
    if (!applies(check, model, exercise.manifest)) {
      continue;
    }
    Step& step = plan.emplace_back(step_for(check, model, exercise.tests()));
    if (is_timed(step) && options.estimates && model.estimate_speed != nullptr) {
      step.run = model.estimate_speed;
      step.skip.reset();
    }
    if (!step.skip && is_timed(step) && !options.timing) {
      step.skip = skipped(check, timing_off_text, SkipReason::timing_off);
    }
  }
  if (!options.hidden_tests.empty()) {
    // They are a program of their own, so nothing of them shows in what the public tests report.
    Plan hidden = plan_tests(exercise, model, options.hidden_tests);
    for (Step& step : hidden) {
      step.is_supplement = true;
      step.hidden = true;
    }
    plan.insert(std::ranges::find_if(plan, is_timed), hidden.begin(), hidden.end());
  }
  const std::optional<ScaleStep> scale = model.backend->scale_step(model);
  if (options.scale && scale && can_run(scale->check, model, exercise.manifest)) {
    plan.push_back({.check = scale->check,
                    .run = scale->run,
                    .activity = scale->activity,
                    .needs = Needs::tests,
                    .tests = exercise.tests(),
                    .is_supplement = true});
  }
  return plan;
}

}  // namespace forkjoin
