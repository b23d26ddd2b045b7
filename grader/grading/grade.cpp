#include "grading/grade.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "course/task.hpp"
#include "grading/advice.hpp"
#include "grading/profiling.hpp"
#include "grading/runner.hpp"
#include "grading/score.hpp"
#include "sandbox/isolation.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

// Returns false if the place is not in the answer.
bool quote_place(Place& place, const Answer& answer) {
  const SourceFile* file =
      place.file.empty() ? &answer.files.at(0) : answer.find_reported(place.file);
  const Strings lines = file == nullptr ? Strings() : lines_of(file->text);
  if (place.line < 1 || static_cast<std::size_t>(place.line) > lines.size()) {
    return false;
  }
  place.file = file == answer.files.data() ? "" : file->name;
  quote_line(place, lines);
  return true;
}

// Quotes the line of each place and step, and drops the places that are not in the answer.
void resolve_places(Finding& finding, const Answer& answer) {
  for (Place& place : std::exchange(finding.places, {})) {
    if (quote_place(place, answer)) {
      finding.places.push_back(std::move(place));
    }
  }
  for (ThreadStep& step : finding.interleaving.steps) {
    quote_place(step.place, answer);
  }
}

// Adds what the checks do not have: the text of each line, and the rest of the advice.
void annotate(Result& result, const CheckContext& context) {
  complete_advice(result.checks, context);
  for (CheckResult& check : result.checks) {
    for (Finding& finding : check.findings) {
      resolve_places(finding, context.answer);
    }
  }
}

Result blank_result(const Machine& machine, const Exercise& exercise, const Model& model,
                    const fs::path& file, std::uint64_t seed) {
  const Isolation& isolation = machine.isolation();
  const fs::path lesson = exercise.lesson();
  return {.exercise = exercise.id,
          .file = file,
          .seed = seed,
          .task = exercise.task(),
          .has_hints = !read_task(exercise).hints.empty(),
          .lesson = fs::exists(lesson) ? lesson : fs::path(),
          .anchor = exercise.manifest.lesson,
          .device = model.device_note,
          .isolation = layer_names(isolation),
          .network_open = !isolation.namespaces &&
                          (model_info(exercise.manifest.model).uses_network || !isolation.seccomp),
          .course_version = machine.tools().version,
          .compiler = "g++ " + machine.tools().compiler_version,
          .machine = fmt::format("{}, {}", processor_name(),
                                 count_of(machine.cores().numbers.size(), "core"))};
}

// Carries out the plan for each of the results. The answer is read and built once.
void complete(std::vector<Result>& results, const Plan& plan, const Machine& machine,
              const Model& model, const Exercise& exercise, const fs::path& file,
              const GradeOptions& options) {
  Answer answer = single_file_answer(exercise.file_name, "");
  std::optional<Finding> refusal;
  try {
    answer = read_answer(exercise, file);
  } catch (const AnswerRefused& refused) {
    refusal = {.verdict = refused.verdict, .message = printable(refused.what())};
  } catch (const std::exception& error) {
    refusal = {.verdict = Verdict::grader_error, .message = printable(error.what())};
  }
  Programs programs(machine, model, exercise, answer, {.strict = options.strict});
  for (Result& result : results) {
    if (refusal) {
      std::erase_if(result.checks,
                    [](const CheckResult& old) { return old.check == Check::build; });
      options.on_check(result.checks.emplace_back(concluded(Check::build, {*refusal})));
    }
    run_plan(plan, programs, options.timing, {options.on_progress, options.on_check}, result);
    annotate(result, programs.context(result.seed));
    compute_verdict_and_score(result, exercise.manifest);
    if (options.diagnoses) {
      explain_slowness(result, programs, options.on_progress);
    }
  }
  if (!options.profile_folder.empty()) {
    add_profile(results.at(0), programs, options.profile_folder, options.on_progress);
  }
  options.after_checks(results.at(0), programs);
}

bool was_not_timed(const CheckResult& check) {
  return check.skip_reason == SkipReason::timing_off;
}

}  // namespace

Model prepared_model(const Machine& machine, const Exercise& exercise, DeviceChoice device) {
  if (const auto install = model_info(exercise.manifest.model).install_tools) {
    install(machine.tools());
  }
  return resolve_model(exercise.manifest, machine, device);
}

std::vector<Result> grade(const Machine& machine, const Exercise& exercise, const fs::path& file,
                          const GradeOptions& options) {
  const Model model = prepared_model(machine, exercise, options.device);
  std::vector<Result> results(options.runs,
                              blank_result(machine, exercise, model, file, options.seed));
  for (std::size_t run = 0; run < results.size(); ++run) {
    results[run].seed += run;
  }
  const Plan plan = plan_checks(
      exercise, model, {options.timing, options.scale, options.estimates, options.hidden_tests});
  complete(results, plan, machine, model, exercise, file, options);
  return results;
}

Result grade_reference_with_hidden_tests(const Machine& machine, const Exercise& exercise,
                                         const GradeOptions& options) {
  const Model model = resolve_model(exercise.manifest, machine, options.device);
  std::vector results = {
      blank_result(machine, exercise, model, exercise.reference(), options.seed)};
  complete(results, plan_tests(exercise, model, options.hidden_tests), machine, model, exercise,
           exercise.reference(), options);
  return results[0];
}

bool awaits_timing(const Result& result) {
  return std::ranges::any_of(result.checks, was_not_timed) && is_fit_for_timing(result);
}

bool is_fit_for_timing(const Result& result) {
  return std::ranges::count(result.checks, Check::speed, &CheckResult::check) > 0 &&
         std::ranges::none_of(result.checks, [](const CheckResult& check) {
           return (check.status == Status::failed && check.check != Check::speed) ||
                  (check.check == Check::tests && check.status != Status::passed);
         });
}

void add_timing(const Machine& machine, const Exercise& exercise, const fs::path& file,
                DeviceChoice device, bool estimates, Result& result) {
  const Model model = resolve_model(exercise.manifest, machine, device);
  std::vector results = {result};
  std::erase_if(results[0].checks,
                [](const CheckResult& check) { return check.check == Check::speed; });
  results[0].speed.reset();
  if (!contains(results[0].device, model.device_note)) {
    results[0].device += "; and " + model.device_note;
  }
  complete(results, plan_checks(exercise, model, {.estimates = estimates}), machine, model,
           exercise, file, {});
  result = results[0];
}

std::uint64_t fresh_seed() {
  // Short enough to type.
  return std::stoull(random_name(), nullptr, 16) % 1'000'000;
}

}  // namespace forkjoin
